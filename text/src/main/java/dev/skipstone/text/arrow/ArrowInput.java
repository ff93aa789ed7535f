package dev.skipstone.text.arrow;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.arrow.ArrowImport;
import dev.skipstone.io.format.FileStreams;
import dev.skipstone.io.format.UniqueNames;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.Field;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * One open ORC or Arrow file. Arrow does its own I/O, so it gets only a local path that storage has
 * approved, or a staged copy.
 */
final class ArrowInput implements AutoCloseable {

  private static final int STAGING_STEP_BYTES = 16 << 20;

  private final FileInfo file;
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final Context context;
  private final Reservation memory;
  private final BufferAllocator allocator;
  private final ArrowReader reader;
  private final List<Field> columns;
  private int row;
  private int rows;

  ArrowInput(FileInfo file, boolean isOrc, Context context) {
    this.file = file;
    this.context = context;
    this.memory = own(new Reservation(context.memory(), "a batch of " + file.path()));
    try {
      Path path = localPath();
      this.allocator = own(new RootAllocator(context.memory().limit()));
      this.reader =
          isOrc
              ? OrcScan.open(path, allocator, resources)
              : own(IpcReaders.open(file, own(FileChannel.open(path)), allocator));
      UniqueNames names = new UniqueNames();
      this.columns =
          new ArrowImport(reader.getVectorSchemaRoot().getSchema(), reader)
              .columns().stream()
                  .map(column -> new Field(names.claim(column.name()), column.type()))
                  .toList();
    } catch (IOException | RuntimeException e) {
      throw closeAfter(failure(e));
    } catch (LinkageError e) {
      throw closeAfter(
          ErrorCode.UNSUPPORTED
              .error(
                  "Cannot read %s: ORC needs org.apache.arrow:arrow-dataset, which is not on the class path or has no library for this platform. Add it, or convert the file to Parquet.",
                  file.path())
              .causedBy(e));
    }
  }

  List<Field> columns() {
    return columns;
  }

  /** The next rows of the columns at these positions. */
  @Nullable Batch next(int[] positions) {
    try {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      while (row == rows) {
        context.checkCancelled();
        if (!reader.loadNextBatch()) {
          return null;
        }
        memory.resize(allocator.getAllocatedMemory());
        row = 0;
        rows = root.getRowCount();
      }
      List<FieldVector> vectors = Arrays.stream(positions).mapToObj(root::getVector).toList();
      VectorSchemaRoot wanted =
          new VectorSchemaRoot(vectors.stream().map(FieldVector::getField).toList(), vectors, rows);
      int from = row;
      row = Math.min(rows, from + Batch.MAX_ROWS);
      return new ArrowImport(wanted.getSchema(), reader).read(wanted, from, row);
    } catch (IOException | RuntimeException e) {
      throw closeAfter(failure(e));
    }
  }

  private Path localPath() throws IOException {
    // Looking for compression is a read through storage, which refuses what the connection may not
    // see.
    if (!Storage.of(context).isRemote(file.path()) && !FileStreams.isCompressed(file, context)) {
      return Path.of(file.path());
    }
    Path copy = Files.createTempFile("skipstone-", ".staged");
    own(() -> Files.deleteIfExists(copy));
    try (InputStream in = FileStreams.bytes(file, context);
        OutputStream out = Files.newOutputStream(copy)) {
      while (IOUtils.copyLarge(in, out, 0, STAGING_STEP_BYTES) > 0) {
        context.checkCancelled();
      }
    }
    return copy;
  }

  private <T extends AutoCloseable> T own(T resource) {
    resources.push(resource);
    return resource;
  }

  private SkipstoneException failure(Exception cause) {
    if (cause instanceof OutOfMemoryException) {
      return ErrorCode.OUT_OF_MEMORY.error(
          "Not enough memory for a batch of %s: it needs more than %d MB. Raise memory_limit (and the JVM's -Xmx), or check that the file is sound.",
          file.path(), context.memory().limit() >> 20);
    }
    if (cause instanceof SkipstoneException own) {
      boolean lacksPlace =
          own.code() != ErrorCode.CANCELLED
              && !String.valueOf(own.getMessage()).contains(file.path());
      return lacksPlace ? own.code().error("%s: %s", file.path(), own.getMessage()) : own;
    }
    return FileStreams.failure(file, cause);
  }

  /**
   * Arrow leaves the buffers of a batch that it could not load, and complains of them on closing.
   */
  private SkipstoneException closeAfter(SkipstoneException failure) {
    try {
      close();
    } catch (SkipstoneException e) {
      failure.addSuppressed(e);
    }
    return failure;
  }

  @Override
  public void close() {
    try {
      AutoCloseables.close(resources);
    } catch (Exception e) {
      throw failure(e);
    } finally {
      resources.clear();
    }
  }
}
