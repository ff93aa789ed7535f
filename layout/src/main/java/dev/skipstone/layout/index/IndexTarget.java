package dev.skipstone.layout.index;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.planner.index.IndexFolder;
import dev.skipstone.planner.index.IndexKind;
import dev.skipstone.planner.index.IndexableColumns;
import dev.skipstone.planner.index.segment.SegmentContents;
import dev.skipstone.planner.index.segment.SegmentWriter;
import java.io.Serializable;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Where the segments of one index go, and all else that building them takes. It can be sent to
 * other processes, each of which then {@linkplain #build builds} for a share of the files.
 */
public record IndexTarget(
    IndexDefinition definition, String folder, String tableRoot, long commitOrder)
    implements Serializable {
  /** Indexes the files, in as many segments as memory demands. */
  public void build(List<FileInfo> files, Context context) {
    context.planWork(files.stream().mapToLong(FileInfo::size).sum());
    if (definition.kind() == IndexKind.MINMAX) {
      MinMaxSegments.build(this, files, context);
      return;
    }
    for (Queue<FileInfo> left = new ConcurrentLinkedQueue<>(files); !left.isEmpty(); ) {
      PostingSegments.build(this, left, context);
    }
  }

  SegmentWriter newSegment(Context context) {
    return new SegmentWriter(IndexFolder.newSegment(folder, definition.id()), context);
  }

  SegmentContents.Origin origin(int folding) {
    return new SegmentContents.Origin(
        IndexableColumns.typeOf(definition.column()), definition.keyRange(), folding, commitOrder);
  }
}
