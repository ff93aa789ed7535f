package dev.skipstone.cli.console;

import dev.skipstone.Internals;
import dev.skipstone.cli.output.Format;
import dev.skipstone.core.text.Spelling;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.storage.Storage;
import java.util.List;

/** The commands that belong to the shell and not to SQL. Each takes one line. */
public final class DotCommands {
  public static final List<String> NAMES =
      List.of(".help", ".tables", ".format", ".rows", ".read", ".quit");

  private static final String HELP =
      """
      End each SQL statement with a semicolon. Tab completes names, Ctrl-R searches
      the history, Ctrl-C cancels a query and Ctrl-D leaves.

        SELECT * FROM delta_scan('path') LIMIT 10;     query a table by its path
        CREATE TABLE t USING delta LOCATION 'path';    give it a name
        DESCRIBE t;                                    list its columns
        EXPLAIN ANALYZE SELECT ...;                    see what a query skips
        COPY (SELECT ...) TO 'file.csv';               export rows
        SHOW TABLES;  SHOW FUNCTIONS;  SHOW SETTINGS;

        .format NAME   print rows as auto, table, vertical, csv or jsonl
        .rows N        show the first N rows of a table or vertical view, or all
        .read FILE     run a script
        .tables        as SHOW TABLES
        .help          show this text
        .quit          leave""";

  private DotCommands() {}

  public static boolean isOne(String line) {
    return line.length() > 1 && line.charAt(0) == '.' && Character.isLetter(line.charAt(1));
  }

  static void run(String line, Console console, Script script) {
    String[] words = line.replaceFirst(";$", "").strip().split("\\s+", 2);
    String argument = words.length > 1 ? words[1].replaceFirst("^(['\"])(.*)\\1$", "$2") : "";
    try {
      switch (words[0]) {
        case ".help" -> console.print(HELP);
        case ".tables" -> console.execute("SHOW TABLES");
        case ".format", ".mode" -> console.use(Format.named(argument));
        case ".rows" -> console.showAtMost(rows(argument));
        case ".read" -> script.runFile(readable(argument, console));
        case ".quit", ".exit" -> script.quit();
        default ->
            throw ErrorCode.SYNTAX.error(
                "There is no command %s.%s .help lists them.",
                words[0], Spelling.suggest(words[0], NAMES));
      }
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.error("%s takes %s.", words[0], e.getMessage());
    }
  }

  /** Errors quote a script's text, so a confined connection reads none outside its roots. */
  private static String readable(String path, Console console) {
    if (path.isEmpty()) {
      throw new IllegalArgumentException("the path of a script");
    }
    Storage storage = Storage.of(Internals.contextOf(console.connection()));
    if (storage.isRemote(path)) {
      throw new IllegalArgumentException("a local file");
    }
    String checked = storage.normalize(path); // As typed, a .. after a link may lead elsewhere.
    storage.find(checked);
    return checked;
  }

  private static long rows(String text) {
    if (!text.matches("all|[1-9]\\d{0,8}")) {
      throw new IllegalArgumentException("a number above 0, or all");
    }
    return text.equals("all") ? Long.MAX_VALUE : Long.parseLong(text);
  }
}
