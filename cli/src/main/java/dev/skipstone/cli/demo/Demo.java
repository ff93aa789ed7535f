package dev.skipstone.cli.demo;

import dev.skipstone.Internals;
import dev.skipstone.cli.sample.Attack;
import dev.skipstone.cli.sample.SampleTable;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.text.SqlQuotes;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.table.TableRef;
import dev.skipstone.spi.Command;
import dev.skipstone.spi.Shell;
import dev.skipstone.spi.Usage;
import dev.skipstone.sql.explain.Quantities;
import java.time.Duration;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.ParseException;

/** {@code skipstone demo [DIRECTORY]}. */
public final class Demo implements Command {
  private static final long SEED = 1;
  private static final Duration WARM_UP = Duration.ofSeconds(2);

  @Override
  public String name() {
    return "demo";
  }

  @Override
  public String summary() {
    return "Write a sample table and show skipping at work";
  }

  @Override
  public Usage usage() {
    return new Usage(
        """
        demo [DIRECTORY]
        Without a directory, the table goes to ~/.cache/skipstone/demo and replaces the last one.""");
  }

  @Override
  public int run(CommandLine line, Shell shell) throws ParseException {
    List<String> given = line.getArgList();
    if (given.size() > 1) {
      throw new ParseException("The demo takes one directory at most");
    }
    Context context = Internals.contextOf(shell.connection());
    String location =
        Storage.of(context)
            .normalize(given.isEmpty() ? DemoDirectory.fresh(context.settings()) : given.get(0));
    shell.print("Writing a week of made-up security events to " + location);
    long start = System.nanoTime();
    long rows = SampleTable.write(location, SampleTable.DEFAULT_ROWS, SEED, context);
    shell.print(
        "Wrote "
            + Quantities.count(rows, "row")
            + " in "
            + Quantities.time(Duration.ofNanos(System.nanoTime() - start))
            + ".");

    shell.print("Warming up, as the REPL does while you type.");
    shell.connection().warmUp(WARM_UP);
    // The tour is about skipping, so the first step should not pay for reading the log.
    TableRef.of("delta", location).open(context);
    int number = 0;
    for (DemoStep step : DemoStep.TOUR) {
      shell.print("\n" + ++number + ". " + step.title());
      step.run(location, shell);
    }
    for (Command command : ServiceLoader.load(Command.class)) {
      if (command.name().equals("hunt")) {
        DemoHunt hunts = new DemoHunt(command, location, shell);
        shell.print("\n" + ++number + ". " + DemoHunt.RULES_TITLE);
        hunts.runRules();
        shell.print("\n" + ++number + ". " + DemoHunt.LOGS_TITLE);
        hunts.landLogs();
        shell.print("\n" + ++number + ". " + DemoHunt.REPORT_TITLE);
        hunts.report();
      }
    }
    shell.print(
        """

        To go on, start the REPL with `skipstone` (in a checkout, ./skipstone) and enter:

          CREATE OR REPLACE VIEW events AS SELECT * FROM delta_scan(%s);
          DESCRIBE events;
          SELECT time, class_name, status FROM events WHERE actor.user.name = '%s' ORDER BY time;

        To compare, SET skipping = 'none'; and run a query again. The table stays until %s."""
            .formatted(
                SqlQuotes.text(location),
                Attack.USER,
                given.isEmpty() ? "the next demo" : "you delete it"));
    return 0;
  }
}
