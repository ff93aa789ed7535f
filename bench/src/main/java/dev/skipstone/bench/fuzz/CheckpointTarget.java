package dev.skipstone.bench.fuzz;

import java.nio.file.Path;
import java.util.List;

/** A Parquet checkpoint. */
final class CheckpointTarget extends TableTarget {
  private final Path checkpoint =
      table.resolve("_delta_log/00000000000000000001.checkpoint.parquet");

  CheckpointTarget(Path directory) {
    super(directory, "'delta.checkpointInterval' = '1'");
    setUp("COPY (FROM " + scan + ") TO " + quoted(table) + " (FORMAT delta, MODE 'append')");
  }

  @Override
  List<byte[]> seeds() {
    return List.of(
        read(checkpoint),
        writtenByDuckDb(
            "FROM " + quoted(checkpoint),
            directory.resolve("copy.parquet"),
            "COMPRESSION uncompressed"));
  }

  @Override
  void feed(byte[] input) {
    write(checkpoint, input);
    queryTable();
  }
}
