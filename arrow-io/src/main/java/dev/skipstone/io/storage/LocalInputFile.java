package dev.skipstone.io.storage;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A local file, opened by its first read. */
final class LocalInputFile implements InputFile {
  private final Path path;
  private final FileInfo info;
  private final IoCounters counters;
  private @Nullable FileChannel channel;

  LocalInputFile(Path path, FileInfo info, IoCounters counters) {
    this.path = path;
    this.info = info;
    this.counters = counters;
  }

  @Override
  public FileInfo info() {
    return info;
  }

  @Override
  public void read(long offset, ByteBuffer into) {
    counters.countBytesRead(into.remaining());
    try {
      FileChannel open = channel();
      for (long position = offset; into.hasRemaining(); ) {
        int count = open.read(into, position);
        if (count < 0) {
          throw changed(open.size());
        }
        position += count;
      }
    } catch (IOException e) {
      throw LocalStorage.failure("read", info.path(), e);
    }
  }

  private synchronized FileChannel channel() throws IOException {
    if (channel == null) {
      channel = FileChannel.open(path);
    }
    return channel;
  }

  private SkipstoneException changed(long size) {
    return ErrorCode.CORRUPT_FILE.error(
        "Cannot read %s: it ends early, at byte %d, and was listed with %d bytes. It was cut or overwritten: restore it, or query a table version that lacks it.",
        info.path(), size, info.size());
  }

  @Override
  public synchronized void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw LocalStorage.failure("close", info.path(), e);
    }
  }
}
