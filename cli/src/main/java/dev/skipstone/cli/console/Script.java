package dev.skipstone.cli.console;

import dev.skipstone.io.SkipstoneException;
import dev.skipstone.sql.parse.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs statements and dot commands from text, each as soon as it is complete. */
public final class Script {
  private static final int MAX_PENDING_CHARS = 32 << 20;
  private static final int MAX_DEPTH = 16;

  private final Console console;
  private final boolean keepsGoing;
  private int depth;
  private boolean failed;
  private boolean quit;

  public Script(Console console, boolean keepsGoing) {
    this.console = console;
    this.keepsGoing = keepsGoing;
  }

  /** Whether text can run as it is, rather than waiting for its next line. */
  public static boolean isComplete(String text) {
    if (DotCommands.isOne(text)) {
      return true;
    }
    List<Sql.Piece> pieces = Sql.split(text);
    return pieces.isEmpty() || pieces.get(pieces.size() - 1).terminated();
  }

  public boolean hasQuit() {
    return quit;
  }

  public boolean hasStopped() {
    return quit || (failed && !keepsGoing);
  }

  public int status() {
    return failed ? 1 : 0;
  }

  void quit() {
    quit = true;
  }

  public void runFile(String path) {
    if (depth == MAX_DEPTH) {
      fail(
          null,
          0,
          "Scripts read one another more than "
              + MAX_DEPTH
              + " deep at "
              + path
              + ". Remove the loop.");
      return;
    }
    depth++;
    try (BufferedReader text = Files.newBufferedReader(Path.of(path))) {
      run(text, Path.of(path).toAbsolutePath().normalize().toString());
    } catch (NoSuchFileException e) {
      fail(
          null, 0, "There is no script at " + Path.of(path).toAbsolutePath() + ". Check the path.");
    } catch (IOException | InvalidPathException e) {
      fail(null, 0, "Cannot read the script " + path + ": " + e + ".");
    } finally {
      depth--;
    }
  }

  /** Errors name the line of {@code source}, if there is one. */
  public void run(BufferedReader text, @Nullable String source) {
    StringBuilder pending = new StringBuilder();
    int firstLine = 1;
    int number = 0;
    int checkAt = 0;
    boolean mayEnd = false;
    try {
      for (String line;
          !hasStopped()
              && (line = awaitLine(text, MAX_PENDING_CHARS - pending.length())) != null; ) {
        if (++number == 1 && line.startsWith("\uFEFF")) {
          line = line.substring(1);
        }
        if (DotCommands.isOne(line) && isComplete(pending.toString())) {
          runStatements(pending.toString(), source, firstLine);
          String command = line.strip();
          attempt(() -> DotCommands.run(command, console, this), source, number);
        } else {
          pending.append(line);
          // While input is pending, check only each time the text doubles, so that the work stays
          // linear.
          mayEnd |= line.indexOf(';') >= 0;
          if (!mayEnd || (pending.length() < checkAt && text.ready())) {
            continue;
          }
          mayEnd = false;
          if (!isComplete(pending.toString())) {
            checkAt = 2 * pending.length();
            continue;
          }
          runStatements(pending.toString(), source, firstLine);
        }
        pending.setLength(0);
        firstLine = number + 1;
        checkAt = 0;
      }
      runStatements(pending.toString(), source, firstLine);
    } catch (CharacterCodingException e) {
      fail(null, 0, "Cannot read " + source + ": it is not UTF-8. Save it as UTF-8.");
    } catch (IOException e) {
      fail(null, 0, "Cannot read " + source + ": " + e.getMessage() + ".");
    }
  }

  private @Nullable String awaitLine(BufferedReader text, int limit) throws IOException {
    if (text.ready()) {
      return nextLine(text, limit);
    }
    return console.warming().during(() -> nextLine(text, limit));
  }

  /** A line with its ending, which inside a string is data. */
  private static @Nullable String nextLine(BufferedReader text, int limit) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = 0; next != '\n' && (next = text.read()) >= 0; ) {
      if (line.append((char) next).length() > limit) {
        throw new IOException("a statement is longer than 32 million characters");
      }
    }
    return line.isEmpty() ? null : line.toString();
  }

  private void runStatements(String sql, @Nullable String source, int firstLine) {
    for (Sql.Piece piece : Sql.split(sql)) {
      attempt(() -> console.execute(piece.text()), source, firstLine + piece.line() - 1);
    }
  }

  private void attempt(Runnable step, @Nullable String source, int line) {
    try {
      if (!hasStopped()) {
        step.run();
      }
    } catch (SkipstoneException e) {
      fail(source, line, String.valueOf(e.getMessage()));
    }
  }

  private void fail(@Nullable String source, int line, String message) {
    failed = true;
    console.note(
        (source == null
                ? "Error: "
                : "Error in the statement at line " + line + " of " + source + ": ")
            + message);
  }
}
