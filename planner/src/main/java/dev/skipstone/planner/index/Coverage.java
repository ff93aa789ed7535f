package dev.skipstone.planner.index;

import dev.skipstone.planner.table.FileIndex;
import java.util.Arrays;
import java.util.BitSet;

/** The files that each segment of an index covers, so that a lookup need not ask about each. */
final class Coverage {
  static final int NO_FILE = -1;

  /** For each segment, the snapshot's file at each ordinal, or {@link #NO_FILE}. */
  final int[][] files;

  /** The size of each segment's files. */
  final long[] bytes;

  /** All of those files. */
  final BitSet covered = new BitSet();

  Coverage(ColumnIndex index, FileIndex table) {
    this.files = new int[index.segments().size()][];
    this.bytes = new long[files.length];
    for (int segment = 0; segment < files.length; segment++) {
      files[segment] = new int[index.segments().get(segment).contents().granules().fileCount()];
      Arrays.fill(files[segment], NO_FILE);
    }
    for (int file = 0; file < table.count(); file++) {
      int segment = index.segmentOf(file);
      // A file that a snapshot lists twice is covered here only once.
      if (segment >= 0 && files[segment][index.ordinalOf(file)] == NO_FILE) {
        files[segment][index.ordinalOf(file)] = file;
        bytes[segment] += table.sizeOf(file);
        covered.set(file);
      }
    }
  }

  boolean coversAny(int segment, BitSet asked) {
    for (int file : files[segment]) {
      if (file != NO_FILE && asked.get(file)) {
        return true;
      }
    }
    return false;
  }
}
