package dev.skipstone.engine.files;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.engine.operator.ChainedReader;
import dev.skipstone.io.format.FileFormat;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.text.TextParts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some files. Each reader takes a file of its own while there is one, and then helps
 * with the parts of another.
 */
final class FileRows implements BatchSource {
  /** Less than this is read by one thread, in the order of the files. */
  private static final long LEAST_PARALLEL_BYTES = 1 << 20;

  private final List<FileInfo> files;
  private final FileColumns columns;
  private final List<StoredField> wanted;
  private final Context context;
  private final long bytes;
  private final Deque<OpenFile> open = new ArrayDeque<>();
  private int claimed;
  private boolean keepsOrder;

  /** A file that may have parts left. */
  private record OpenFile(
      FileInfo info, FileFormat.Parts parts, Context reading, AtomicLong credited) {
    /** Counts so many of its bytes as done. */
    void credit(long bytes) {
      long done = Math.min(bytes, info.size());
      reading.finishWork(done - Math.min(done, credited.getAndAccumulate(done, Math::max)));
    }

    /** After each batch, since one part may be the whole file. */
    BatchReader crediting(BatchReader part) {
      return new BatchReader() {
        @Override
        public @Nullable Batch next() {
          Batch batch = part.next();
          credit(reading.io().bytesRead());
          return batch;
        }

        @Override
        public void close() {
          part.close();
        }
      };
    }
  }

  FileRows(List<FileInfo> files, FileColumns columns, List<StoredField> wanted, Context context) {
    this.files = files;
    this.columns = columns;
    this.wanted = wanted;
    this.context = context;
    this.bytes = files.stream().mapToLong(FileInfo::size).sum();
    context.planWork(bytes);
  }

  /** Each file then has one reader, so its rows keep their order. */
  @Override
  public BatchSource inOrder() {
    keepsOrder = true;
    return this;
  }

  private boolean hasLargeFile() {
    return files.stream().anyMatch(file -> file.size() >= TextParts.LEAST_CUT_BYTES);
  }

  @Override
  public int parallelism() {
    int threads = context.settings().get(Settings.THREADS);
    if (!keepsOrder && hasLargeFile()) {
      return threads;
    }
    return bytes < LEAST_PARALLEL_BYTES ? 1 : Math.min(files.size(), threads);
  }

  @Override
  public BatchReader newReader() {
    return keepsOrder && files.size() == 1 && hasLargeFile()
        ? new PartsInOrder(parts(), wanted.stream().map(StoredField::type).toList(), context)
        : new ChainedReader(parts());
  }

  private Supplier<@Nullable BatchReader> parts() {
    return new Supplier<@Nullable BatchReader>() {
      private @Nullable OpenFile file;

      @Override
      public @Nullable BatchReader get() {
        for (file = file == null ? claim() : file; file != null; file = claim()) {
          context.checkCancelled();
          BatchReader part = file.parts.next();
          if (part != null) {
            return file.crediting(part);
          }
          finish(file);
        }
        return null;
      }
    };
  }

  private synchronized @Nullable OpenFile claim() {
    if (keepsOrder && claimed == files.size()) {
      return null;
    }
    OpenFile file = claimed < files.size() ? open(files.get(claimed++)) : open.poll();
    if (file != null) {
      open.add(file);
    }
    return file;
  }

  private synchronized void finish(OpenFile file) {
    if (open.remove(file)) {
      file.parts.close();
      file.credit(file.info.size());
    }
  }

  private OpenFile open(FileInfo file) {
    Context reading = context.forPart();
    return new OpenFile(file, columns.open(file, wanted, reading), reading, new AtomicLong());
  }

  @Override
  public synchronized void close() {
    List.copyOf(open).forEach(this::finish);
  }
}
