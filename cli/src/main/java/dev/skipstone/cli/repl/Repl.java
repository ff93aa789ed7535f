package dev.skipstone.cli.repl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.skipstone.Skipstone;
import dev.skipstone.cli.console.Console;
import dev.skipstone.cli.console.Script;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** Reads statements from a terminal until the user leaves. No error ends it. */
public final class Repl {
  private static final int ROWS_SHOWN = 100;

  private Repl() {}

  public static int run(Console console) {
    try (Terminal terminal =
        TerminalBuilder.builder().system(true).provider("jni").encoding(UTF_8).dumb(true).build()) {
      terminal.handle(Terminal.Signal.INT, signal -> console.cancel());
      console.showAtMost(ROWS_SHOWN);
      console.print(
          "Skipstone "
              + Skipstone.version()
              + ". End statements with a semicolon; .help shows more.");
      loop(editor(terminal, console.connection()), console);
      return 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static LineReader editor(Terminal terminal, Skipstone connection) {
    return LineReaderBuilder.builder()
        .appName("skipstone")
        .terminal(terminal)
        .parser(new StatementParser())
        .highlighter(new SqlHighlighter())
        .completer(new SqlCompleter(connection))
        .history(new PrivateHistory())
        .variable(LineReader.HISTORY_FILE, PrivateHistory.file())
        .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
        .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true) // ! and \ mean something in SQL.
        .option(LineReader.Option.CASE_INSENSITIVE, true)
        .option(LineReader.Option.CASE_INSENSITIVE_SEARCH, true)
        .option(LineReader.Option.INSERT_TAB, true)
        .build();
  }

  private static void loop(LineReader editor, Console console) throws IOException {
    while (true) {
      try {
        String text =
            requireNonNull(console.warming().during(() -> editor.readLine("skipstone> ")));
        console.screen().resize(editor.getTerminal().getSize().getColumns());
        Script script = new Script(console, false);
        script.run(new BufferedReader(new StringReader(StatementParser.asCommand(text))), null);
        if (script.hasQuit()) {
          return;
        }
      } catch (UserInterruptException e) {
        // Ctrl-C at the prompt only drops what was typed.
      } catch (EndOfFileException e) {
        return;
      }
    }
  }
}
