package dev.skipstone.io.format;

import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.arrow.ArrowImport;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.Field;
import dev.skipstone.io.vector.Batch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * One open ORC or Arrow file. Arrow does its own I/O, so it gets only a local path that storage has
 * approved, or a staged copy.
 */
final class ArrowInput implements AutoCloseable {
  private static final byte[] FILE_MAGIC = "ARROW1".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] STREAM_MAGIC = {-1, -1, -1, -1};

  private final FileInfo file;
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final ArrowReader reader;
  private final List<Field> columns;
  private int row;
  private int rows;

  ArrowInput(FileInfo file, boolean isOrc, Context context) {
    this.file = file;
    try {
      Path path = localPath(context);
      BufferAllocator allocator = own(new RootAllocator(context.memory().limit()));
      this.reader =
          isOrc ? OrcScan.open(path, allocator, resources) : own(openIpc(path, allocator));
      this.columns = new ArrowImport(reader.getVectorSchemaRoot().getSchema(), reader).columns();
    } catch (IOException | RuntimeException e) {
      close();
      throw failure(file, e);
    } catch (LinkageError e) {
      close();
      throw ErrorCode.UNSUPPORTED
          .error(
              "Cannot read %s: ORC needs org.apache.arrow:arrow-dataset, which is not on the class path or has no library for this platform. Add it, or convert the file to Parquet.",
              file.path())
          .causedBy(e);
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
        if (!reader.loadNextBatch()) {
          return null;
        }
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
      throw failure(file, e);
    }
  }

  private Path localPath(Context context) throws IOException {
    // Looking for compression is a read through storage, which refuses what the connection may not
    // see.
    if (!context.storage().isRemote(file.path()) && !FileStreams.isCompressed(file, context)) {
      return Path.of(file.path());
    }
    Path copy = Files.createTempFile("skipstone-", ".staged");
    own(() -> Files.deleteIfExists(copy));
    try (InputStream in = FileStreams.bytes(file, context);
        OutputStream out = Files.newOutputStream(copy)) {
      in.transferTo(out);
    }
    return copy;
  }

  private static ArrowReader openIpc(Path path, BufferAllocator allocator) throws IOException {
    byte[] start;
    try (InputStream in = Files.newInputStream(path)) {
      start = in.readNBytes(FILE_MAGIC.length);
    }
    if (Arrays.equals(start, FILE_MAGIC)) {
      return new ArrowFileReader(
          FileChannel.open(path), allocator, CommonsCompressionFactory.INSTANCE);
    }
    if (Arrays.equals(Arrays.copyOf(start, STREAM_MAGIC.length), STREAM_MAGIC)) {
      return new ArrowStreamReader(
          FileChannel.open(path), allocator, CommonsCompressionFactory.INSTANCE);
    }
    throw new IOException("it is neither an Arrow file nor an Arrow stream");
  }

  private <T extends AutoCloseable> T own(T resource) {
    resources.push(resource);
    return resource;
  }

  private static SkipstoneException failure(FileInfo file, Exception cause) {
    return cause instanceof SkipstoneException own ? own : FileStreams.failure(file, cause);
  }

  @Override
  public void close() {
    try {
      AutoCloseables.close(resources);
    } catch (Exception e) {
      throw failure(file, e);
    } finally {
      resources.clear();
    }
  }
}
