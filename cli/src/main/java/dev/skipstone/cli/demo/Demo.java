package dev.skipstone.cli.demo;

import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.layout.sample.Attack;
import dev.skipstone.layout.sample.SampleTable;
import dev.skipstone.spi.Command;
import dev.skipstone.spi.DemoStep;
import dev.skipstone.spi.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;

/** {@code skipstone demo [DIRECTORY]}. */
public final class Demo implements Command {
  private static final long SEED = 1;

  @Override
  public String name() {
    return "demo";
  }

  @Override
  public String summary() {
    return "Write a sample table, in a temporary or given directory, and show skipping at work.";
  }

  @Override
  public int run(List<String> arguments, Shell shell) {
    if (arguments.size() > 1 || arguments.stream().anyMatch(argument -> argument.startsWith("-"))) {
      shell.note("Usage: skipstone demo [DIRECTORY]");
      return 2;
    }
    Context context = new Context(shell.connection().settings());
    String location =
        context.storage().normalize(arguments.isEmpty() ? temporaryDirectory() : arguments.get(0));
    shell.print("Writing a week of made-up security events to " + location);
    long start = System.nanoTime();
    long rows = SampleTable.write(location, SampleTable.DEFAULT_ROWS, SEED, context);
    shell.print(
        String.format(
            Locale.ROOT, "Wrote %,d rows in %.1f s.", rows, (System.nanoTime() - start) / 1e9));
    String quoted = "'" + location.replace("'", "''") + "'";
    String table = "delta_scan(" + quoted + ")";
    String view = "CREATE OR REPLACE VIEW events AS SELECT * FROM " + table;
    int number = 0;
    for (Step step : Step.TOUR) {
      shell.print("\n" + ++number + ". " + step.title());
      for (String sql : step.statements()) {
        shell.print(
            "\n"
                + sql.replaceAll(" (FROM|WHERE|GROUP BY|ORDER BY) ", "\n$1 ")
                    .replace(" AND ", "\n  AND ")
                + ";");
        // A view would outlive the demo in the user's catalog, and might replace one of theirs.
        shell.show(
            sql.replace(" FROM events", " FROM " + table).replace(" ON events", " ON " + quoted));
      }
    }
    for (DemoStep step : ServiceLoader.load(DemoStep.class)) {
      shell.print("\n" + ++number + ". " + step.title());
      step.run(location, shell);
    }
    shell.print(
        "\nTo go on, start the REPL with `skipstone` (in a checkout, ./skipstone) and enter:\n");
    shell.print("  " + view + ";");
    shell.print("  DESCRIBE events;");
    shell.print(
        "  SELECT time, class_name, status FROM events WHERE actor.user.name = '"
            + Attack.USER
            + "' ORDER BY time;");
    shell.print(
        "\nTo compare, SET skipping = 'none'; and run a query again. The table stays until you delete its directory.");
    return 0;
  }

  /**
   * A new one that only this user can enter, as a fixed name in a shared place could be anybody's.
   */
  private static String temporaryDirectory() {
    try {
      return Files.createTempDirectory("skipstone-demo-").toString();
    } catch (IOException e) {
      throw ErrorCode.IO
          .error(
              "Cannot make a temporary directory: %s. Name one: skipstone demo DIRECTORY.",
              e.getMessage())
          .causedBy(e);
    }
  }
}
