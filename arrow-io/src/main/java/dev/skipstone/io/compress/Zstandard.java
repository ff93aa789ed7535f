package dev.skipstone.io.compress;

import com.github.luben.zstd.EndDirective;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Zstd blocks and streams, with the library working {@link OffHeap}. */
public final class Zstandard {
  private static final int STREAM_LEVEL = 3;

  private Zstandard() {}

  public static OutputStream compressing(OutputStream out) {
    return new Compressing(out);
  }

  /** Reads all frames. */
  public static InputStream decompressing(InputStream in) {
    return new Decompressing(in);
  }

  /** Decompresses for one thread. Close it to free the native context. */
  public static final class Decoder implements AutoCloseable {
    private final ZstdDecompressCtx context = new ZstdDecompressCtx();
    private boolean isBetweenFrames = true;

    /** Decompresses all of the input, and gives the length of the output. */
    public int decompress(ByteBuffer input, ByteBuffer output) throws IOException {
      return input.isDirect()
          ? context.decompress(output, input)
          : OffHeap.convert(input, output, this::decompress, Decoder::decompressInSteps);
    }

    /** With a context of its own, which would otherwise keep its window. */
    private static int decompressInSteps(ByteBuffer input, ByteBuffer output) throws IOException {
      int start = output.position();
      try (Decoder decoder = new Decoder()) {
        while (input.hasRemaining() || !decoder.isBetweenFrames) {
          int before = input.position();
          if (decoder.step(input, output) == 0 && input.position() == before) {
            throw new IOException("its zstd data is cut short, or holds more than its header says");
          }
        }
      }
      return output.position() - start;
    }

    private int step(ByteBuffer input, ByteBuffer output) throws IOException {
      try {
        return OffHeap.step(
            input,
            output,
            (from, to) -> {
              isBetweenFrames = context.decompressDirectByteBufferStream(to, from);
              return to.position();
            });
      } catch (ZstdException e) {
        throw new IOException("its zstd data is invalid (" + e.getMessage() + ")", e);
      }
    }

    @Override
    public void close() {
      context.close();
    }
  }

  /** Compresses for one thread. Close it to free the native context. */
  public static final class Encoder implements AutoCloseable {
    private final ZstdCompressCtx context = new ZstdCompressCtx();
    private final int level;
    private boolean isFlushed;

    public Encoder(int level) {
      this.level = level;
      context.setLevel(level);
    }

    /** One frame that states its content's size. */
    public byte[] compress(byte[] input, int offset, int length) throws IOException {
      ByteBuffer output = ByteBuffer.allocate(Math.toIntExact(Zstd.compressBound(length)));
      int size =
          OffHeap.convert(
              ByteBuffer.wrap(input, offset, length),
              output,
              (from, to) -> context.compress(to, from),
              this::compressInSteps);
      return Arrays.copyOf(output.array(), size);
    }

    private int compressInSteps(ByteBuffer input, ByteBuffer output) {
      try (Encoder encoder = new Encoder(level)) {
        encoder.context.setPledgedSrcSize(input.remaining());
        while (input.hasRemaining()) {
          encoder.step(input, output, EndDirective.CONTINUE);
        }
        do {
          encoder.step(input, output, EndDirective.END);
        } while (!encoder.isFlushed);
        return output.position();
      }
    }

    private void step(ByteBuffer input, ByteBuffer output, EndDirective directive) {
      OffHeap.step(
          input,
          output,
          (from, to) -> {
            isFlushed = context.compressDirectByteBufferStream(to, from, directive);
            return to.position();
          });
    }

    @Override
    public void close() {
      context.close();
    }
  }

  private static final class Compressing extends OutputStream {
    private final OutputStream out;
    private final Encoder encoder = new Encoder(STREAM_LEVEL);
    private final ByteBuffer output = ByteBuffer.allocate(OffHeap.STEP_BYTES);
    private boolean closed;

    Compressing(OutputStream out) {
      this.out = out;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      ByteBuffer input = ByteBuffer.wrap(bytes, offset, length);
      while (input.hasRemaining()) {
        step(input, EndDirective.CONTINUE);
      }
    }

    @Override
    public void flush() throws IOException {
      if (!closed) {
        drain(EndDirective.FLUSH);
        out.flush();
      }
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        try (out;
            encoder) {
          drain(EndDirective.END);
        }
      }
    }

    private void drain(EndDirective directive) throws IOException {
      do {
        step(ByteBuffer.allocate(0), directive);
      } while (!encoder.isFlushed);
    }

    private void step(ByteBuffer input, EndDirective directive) throws IOException {
      encoder.step(input, output.clear(), directive);
      out.write(output.array(), 0, output.position());
    }
  }

  private static final class Decompressing extends InputStream {
    /** Each step copies what is left of the input, so it is taken in small parts. */
    private static final int INPUT_BYTES = 32 << 10;

    private final InputStream in;
    private final Decoder decoder = new Decoder();
    private final ByteBuffer input = ByteBuffer.allocate(INPUT_BYTES).limit(0);

    Decompressing(InputStream in) {
      this.in = in;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      ByteBuffer output = ByteBuffer.wrap(into, offset, length);
      int count = 0;
      while (count == 0 && length > 0) {
        if (!input.hasRemaining()) {
          input.clear().limit(Math.max(0, in.read(input.array())));
        }
        boolean isAtEnd = !input.hasRemaining();
        if (isAtEnd && decoder.isBetweenFrames) {
          return -1;
        }
        count = decoder.step(input, output);
        if (isAtEnd && count == 0 && !decoder.isBetweenFrames) {
          throw new EOFException("it ends within a zstd frame");
        }
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      decoder.close();
      in.close();
    }
  }
}
