package dev.skipstone.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.skipstone.Skipstone;
import dev.skipstone.cli.console.Console;
import dev.skipstone.cli.console.Script;
import dev.skipstone.cli.output.Screen;
import dev.skipstone.cli.repl.Repl;
import dev.skipstone.cli.training.Training;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.spi.Command;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;

/** The {@code skipstone} command. It exits with 1 if a statement failed, and 2 on wrong usage. */
public final class Main {
  private static final long PATIENCE_MILLIS = 10_000;

  private Main() {}

  public static void main(String[] arguments) {
    // Unlike System.out, these streams report a closed pipe and do not depend on the locale.
    var out = new FileOutputStream(FileDescriptor.out);
    var err = new FileOutputStream(FileDescriptor.err);
    System.exit(run(arguments, System.in, new Screen(out, err, Terminals.outputWidth())));
  }

  static int run(String[] words, InputStream in, Screen screen) {
    try {
      Arguments arguments = new Arguments(words);
      if (arguments.wantsHelp() || arguments.wantsVersion()) {
        screen.print(arguments.wantsHelp() ? Arguments.help() : "skipstone " + Skipstone.version());
        return 0;
      }
      try (Skipstone connection = Skipstone.open(arguments.settings())) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> closeOnSignal(connection)));
        return run(
            arguments,
            new Console(connection, screen, arguments.format(), arguments.wantsStats()),
            in);
      }
    } catch (ParseException e) {
      screen.note("Error: " + e.getMessage() + ". See skipstone --help.");
      return 2;
    } catch (SkipstoneException e) {
      screen.note("Error: " + e.getMessage());
      return 1;
    } catch (UncheckedIOException e) {
      String cause = String.valueOf(requireNonNull(e.getCause()).getMessage());
      if (cause.contains("pipe")) { // As when head has seen enough: end quietly, as other tools do.
        return 141;
      }
      screen.note("Error: Cannot write the output: " + cause + ".");
      return 1;
    }
  }

  private static int run(Arguments arguments, Console console, InputStream in)
      throws ParseException {
    if (Training.isWanted()) {
      return Training.run(console);
    }
    Command command = arguments.command();
    Script script = new Script(console, arguments.keepsGoing());
    for (Option source : arguments.scripts()) {
      if (source.getOpt().equals("c")) {
        script.run(new BufferedReader(new StringReader(source.getValue())), null);
      } else if (source.getValue().equals("-")) {
        script.run(lines(in), "standard input");
      } else {
        script.runFile(source.getValue());
      }
    }
    if (script.hasStopped()) {
      return script.status();
    }
    if (command != null) {
      return Math.max(script.status(), console.run(command, arguments.commandArguments()));
    }
    if (arguments.scripts().isEmpty()) {
      if (console.screen().isTerminal() && Terminals.inputIsTerminal()) {
        return Repl.run(console);
      }
      script.run(lines(in), "standard input");
    }
    return script.status();
  }

  private static BufferedReader lines(InputStream in) {
    return new BufferedReader(new InputStreamReader(in, UTF_8.newDecoder()));
  }

  /** Gives a COPY time to remove its partial file, but lets no statement block the exit. */
  private static void closeOnSignal(Skipstone connection) {
    Thread closing = new Thread(connection::close);
    closing.start();
    try {
      closing.join(PATIENCE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
