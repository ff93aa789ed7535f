package dev.skipstone.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** The output and error streams, as UTF-8. All text for people is made safe on its way through. */
public final class Screen {
  private final Writer out;
  private final PrintWriter err;
  private volatile int width;
  private @Nullable ProgressBar progress;

  /** The {@code width} is the terminal's, or 0 if output goes to a file or pipe. */
  public Screen(OutputStream out, OutputStream err, int width) {
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    this.err = new PrintWriter(err, true, UTF_8);
    this.width = width;
  }

  public boolean isTerminal() {
    return width > 0;
  }

  /** The columns that a line should stay within. */
  int width() {
    return isTerminal() ? width : Integer.MAX_VALUE;
  }

  public void resize(int columns) {
    if (columns > 0) {
      width = columns;
    }
  }

  public void print(String text) {
    try {
      write(SafeText.lines(text));
      out.append('\n').flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void note(String text) {
    hideProgress();
    err.println(SafeText.lines(text.replace("\r\n", "\n").replace('\t', ' ')));
  }

  /** Shows a bar on a terminal, if nothing is printed for a while. */
  public void showProgress(DoubleSupplier share) {
    if (isTerminal()) {
      progress = new ProgressBar(share, out, width);
    }
  }

  public void hideProgress() {
    if (progress != null) {
      progress.close();
      progress = null;
    }
  }

  /** The output stream, for rows. Unless {@code exact}, unsafe characters are escaped. */
  Writer rows(boolean exact) {
    return new Writer() {
      private final StringBuilder unfinished = new StringBuilder();

      @Override
      public void write(char[] chars, int offset, int length) throws IOException {
        String text = unfinished.append(chars, offset, length).toString();
        int end =
            text.length()
                - (length > 0 && Character.isHighSurrogate(chars[offset + length - 1]) ? 1 : 0);
        unfinished.delete(0, end);
        Screen.this.write(exact ? text.substring(0, end) : SafeText.lines(text.substring(0, end)));
      }

      @Override
      public void flush() throws IOException {
        out.flush();
      }

      @Override
      public void close() throws IOException {
        flush();
      }
    };
  }

  private void write(String text) throws IOException {
    hideProgress();
    out.write(text);
  }
}
