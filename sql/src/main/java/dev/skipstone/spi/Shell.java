package dev.skipstone.spi;

import dev.skipstone.Result;
import dev.skipstone.Skipstone;
import dev.skipstone.Summary;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the command line lends to a {@link Command}. */
public interface Shell {
  /** A connection with the settings and catalog that the user gave. */
  Skipstone connection();

  /** Runs one statement and shows its rows and its closing line, as the REPL would. */
  Summary show(String sql, @Nullable Object... parameters);

  /**
   * As {@link #show}, but first hands over the result, so that the command can observe its rows.
   * Its warnings are then the command's to report.
   */
  Summary show(Consumer<Result> opened, String sql, @Nullable Object... parameters);

  /** Does work that shows no rows, with a progress bar while it lasts. */
  <T> T withProgress(DoubleSupplier share, Supplier<T> work);

  /** Runs a command with the words that follow its name, and returns its exit status. */
  int run(Command command, List<String> words);

  /** Shows later rows in a format that {@code --format} takes. */
  void useFormat(String name);

  /** Whether rows are laid out to be read, and not as CSV or JSON. */
  boolean isForPeople();

  /** Prints a line of output. Control characters other than line breaks are made visible. */
  void print(String line);

  /** Prints a line to the error stream, as safely as {@link #print}. */
  void note(String line);
}
