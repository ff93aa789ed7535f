package dev.skipstone.layout.index;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.expr.function.text.CaseFold;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.layout.index.PostingMerge.Input;
import dev.skipstone.planner.index.segment.FileKey;
import dev.skipstone.planner.index.segment.Granules;
import dev.skipstone.planner.index.segment.Postings;
import dev.skipstone.planner.index.segment.SegmentWriter;
import dev.skipstone.scan.pool.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds and merges the segments of every kind of index but MINMAX. */
final class PostingSegments {
  static final long LARGEST_SEGMENT = 256 << 20;

  private static final int MOST_ENTRIES_IN_RUN = 1 << 22;

  /** An entry, its room in the sort's second array, and slack for growth. */
  private static final int BYTES_PER_ENTRY = 20;

  private PostingSegments() {}

  /**
   * Builds one segment from as many of the files as fit in a quarter of the memory. A file is never
   * split, so what the last ones have beyond that is spilled.
   */
  static void build(IndexTarget target, Queue<FileInfo> files, Context context) {
    IndexDefinition index = target.definition();
    long quarter = context.memory().limit() / 4;
    int workers = Workers.threads(context);
    int mostEntries =
        (int) Math.max(1024, Math.min(MOST_ENTRIES_IN_RUN, quarter / workers / BYTES_PER_ENTRY));
    try (Reservation memory = new Reservation(context.memory(), "building an index");
        RunStore store = new RunStore(quarter, memory)) {
      memory.grow((long) workers * mostEntries * BYTES_PER_ENTRY);
      List<RunBuilder> builders =
          Stream.generate(() -> new RunBuilder(index.keyRange(), mostEntries, store))
              .limit(workers)
              .toList();
      Workers.forEach(
          workers,
          context,
          worker ->
              fill(
                  builders.get(worker),
                  target,
                  () -> store.bytes() < Math.min(quarter, LARGEST_SEGMENT) ? files.poll() : null,
                  context));
      List<Input> runs = new ArrayList<>();
      int first = 0;
      for (RunBuilder builder : builders) {
        for (RunBuilder.Run run : builder.finish()) {
          int from = first + run.firstGranule();
          runs.add(
              new Input(
                  new Postings(run.granuleCount(), run.blocks().iterator()),
                  IntStream.range(from, from + run.granuleCount()).toArray()));
        }
        first += builder.granuleCount();
      }
      publish(
          target,
          runs,
          builders.stream().flatMap(builder -> builder.files().stream()).toList(),
          CaseFold.VERSION,
          context);
    }
  }

  /** Writes the live files of the segments as one segment, reading no data file. */
  static void merge(IndexTarget target, List<LiveSegment> segments, Context context) {
    List<InputFile> handles = new ArrayList<>();
    try {
      List<Granules.File> files = new ArrayList<>();
      List<Input> inputs = new ArrayList<>();
      int next = 0;
      for (LiveSegment live : segments) {
        Granules granules = live.segment().contents().granules();
        int[] renumbered = new int[granules.count()];
        Arrays.fill(renumbered, -1);
        for (int granule : live.granules()) {
          renumbered[granule] = next++;
        }
        files.addAll(live.files());
        InputFile handle = Storage.of(context).open(live.segment().file());
        handles.add(handle);
        inputs.add(
            new Input(
                new Postings(granules.count(), live.segment().blocks(handle, context)),
                renumbered));
      }
      int[] foldings =
          segments.stream()
              .mapToInt(live -> live.segment().contents().origin().folding())
              .distinct()
              .toArray();
      publish(target, inputs, files, foldings.length == 1 ? foldings[0] : 0, context);
    } finally {
      handles.forEach(InputFile::close);
    }
  }

  private static void fill(
      RunBuilder builder, IndexTarget target, Supplier<@Nullable FileInfo> files, Context context) {
    IndexDefinition index = target.definition();
    GranuleReader granulator =
        new GranuleReader(
            index.column(),
            KeyFinder.of(index.kind(), index.column(), index.keyRange()),
            builder,
            context);
    try (ReadBuffers buffers = new ReadBuffers()) {
      for (FileInfo file = files.get(); file != null; file = files.get()) {
        try (ParquetFile parquet = ParquetFile.open(file, context, buffers)) {
          granulator.read(parquet, Long.MAX_VALUE);
        }
        builder.endFile(FileKey.of(target.tableRoot(), file));
        context.finishWork(file.size());
      }
    }
    builder.finish();
  }

  private static void publish(
      IndexTarget target,
      List<Input> inputs,
      List<Granules.File> files,
      int folding,
      Context context) {
    Granules granules = new Granules(files);
    try (SegmentWriter segment = target.newSegment(context)) {
      PostingMerge.write(inputs, granules.count(), segment, context);
      segment.publish(target.origin(folding), granules);
    }
  }
}
