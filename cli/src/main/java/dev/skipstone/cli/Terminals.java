package dev.skipstone.cli;

import java.io.IOException;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** Asks whether the standard streams are terminals. */
final class Terminals {
  private Terminals() {}

  /** The columns of the terminal, or 0 if output goes elsewhere. */
  static int outputWidth() {
    // The launcher knows when output is redirected, which spares loading a native library.
    return Boolean.getBoolean("skipstone.redirected") ? 0 : widthOf(SystemStream.Output);
  }

  static boolean inputIsTerminal() {
    return widthOf(SystemStream.Input) > 0;
  }

  @SuppressWarnings("SystemConsoleNull") // Taking a pipe for a terminal errs on the safe side.
  private static int widthOf(SystemStream stream) {
    try {
      TerminalProvider provider = TerminalProvider.load("jni");
      if (!provider.isSystemStream(stream)) {
        return 0;
      }
      int width = provider.systemStreamWidth(stream);
      return width > 0 ? width : 80;
    } catch (IOException | LinkageError e) {
      return System.console() == null ? 0 : 80; // JLine has no library for this platform.
    }
  }
}
