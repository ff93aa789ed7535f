package dev.skipstone.io.remote;

import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** One of the handles on a {@link RemoteObject}. */
final class RemoteInputFile implements InputFile {
  private final RemoteObject object;
  private final Runnable onLastClose;
  private final AtomicBoolean isClosed = new AtomicBoolean();

  RemoteInputFile(RemoteObject object, Runnable onLastClose) {
    this.object = object;
    this.onLastClose = onLastClose;
  }

  ObjectStore store() {
    return object.store();
  }

  @Override
  public FileInfo info() {
    return object.info();
  }

  @Override
  public void read(long offset, ByteBuffer into) {
    object.read(offset, into);
  }

  @Override
  public Prefetch prefetch(List<ByteRange> ranges) {
    return object.prefetch(ranges);
  }

  @Override
  public void close() {
    if (!isClosed.getAndSet(true) && object.release()) {
      onLastClose.run();
    }
  }
}
