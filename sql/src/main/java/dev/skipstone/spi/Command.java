package dev.skipstone.spi;

import dev.skipstone.io.SkipstoneException;
import java.util.List;
import java.util.ServiceLoader;

/** A subcommand, as in {@code skipstone demo}, found with {@link ServiceLoader}. */
public interface Command {
  String name();

  /** One line for {@code --help}. */
  String summary();

  /**
   * Runs with the arguments that follow the name, and returns the exit status. A {@link
   * SkipstoneException} is shown as one message, with status 1.
   */
  int run(List<String> arguments, Shell shell);
}
