package dev.skipstone.bench.fuzz;

import java.nio.file.Path;
import java.util.List;

/** A commit: its actions, and the schema, partition values and paths within them. */
final class LogTarget extends TableTarget {
  LogTarget(Path directory) {
    super(directory);
  }

  @Override
  List<byte[]> seeds() {
    String protocol =
        """
        {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["deletionVectors","columnMapping","typeWidening"],"writerFeatures":["domainMetadata"]}}""";
    String clustering =
        """
        {"domainMetadata":{"domain":"delta.clustering","configuration":"{\\"clusteringColumns\\":[[\\"id\\"]]}","removed":false}}""";
    String deletes =
        addWith(
            """
        "deletionVector":{"storageType":"i","pathOrInlineDv":"wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L","sizeInBytes":40,"cardinality":6}""");
    String remove = action("add").replace("{\"add\"", "{\"remove\"");
    return List.of(
        read(commit(0)),
        bytes(action("metaData")),
        bytes(protocol, clustering, remove, deletes),
        bytes(action("commitInfo"), remove, action("add"), "{\"txn\":{}}"));
  }

  @Override
  void feed(byte[] input) {
    write(commit(1), input);
    query("DESCRIBE DETAIL " + quoted(table));
    query("DESCRIBE HISTORY " + quoted(table));
    query("SELECT * FROM " + scan);
    queryTable();
  }
}
