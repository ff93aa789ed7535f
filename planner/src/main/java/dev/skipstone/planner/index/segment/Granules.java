package dev.skipstone.planner.index.segment;

import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The files of a segment, each cut into runs of rows. Granules are numbered through all files. */
public final class Granules {

  private final long[] keys;
  private final int[] firsts;
  private final int[] rowCounts;

  /** Open addressing over the keys, which are digests already: an ordinal plus one, or 0. */
  private final int[] slots;

  /** A file with the row count of each of its granules. */
  public record File(FileKey key, int[] rowCounts) {}

  public Granules(List<File> files) {
    keys = new long[2 * files.size()];
    firsts = new int[files.size() + 1];
    rowCounts = files.stream().flatMapToInt(file -> Arrays.stream(file.rowCounts())).toArray();
    slots = new int[4 * Integer.highestOneBit(files.size() + 1)];
    for (int ordinal = 0; ordinal < files.size(); ordinal++) {
      File file = files.get(ordinal);
      keys[2 * ordinal] = file.key().high();
      keys[2 * ordinal + 1] = file.key().low();
      firsts[ordinal + 1] = firsts[ordinal] + file.rowCounts().length;
      slots[slotOf(file.key())] = ordinal + 1;
    }
  }

  public int count() {
    return rowCounts.length;
  }

  public int fileCount() {
    return firsts.length - 1;
  }

  /** A file's first granule; for {@link #fileCount}, the number of granules. */
  public int first(int ordinal) {
    return firsts[ordinal];
  }

  /** The file that has a granule, which is the one given or a later one. */
  public int ordinalWith(int granule, int least) {
    int low = least;
    for (int high = granule < firsts[least + 1] ? least : fileCount() - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (firsts[middle + 1] <= granule) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public File file(int ordinal) {
    return new File(
        new FileKey(keys[2 * ordinal], keys[2 * ordinal + 1]),
        Arrays.copyOfRange(rowCounts, firsts[ordinal], firsts[ordinal + 1]));
  }

  /** The file's position, or -1 if the segment does not cover it. */
  public int ordinalOf(FileKey key) {
    return slots[slotOf(key)] - 1;
  }

  /** Where each of a file's granules starts, and last where the file ends. */
  public long[] firstRows(int ordinal) {
    long[] rows = new long[firsts[ordinal + 1] - firsts[ordinal] + 1];
    for (int i = 1; i < rows.length; i++) {
      rows[i] = rows[i - 1] + rowCounts[firsts[ordinal] + i - 1];
    }
    return rows;
  }

  long retainedBytes() {
    return 8L * keys.length + 4L * (firsts.length + rowCounts.length + slots.length);
  }

  void writeTo(DataOutput out) throws IOException {
    out.writeInt(fileCount());
    for (int ordinal = 0; ordinal < fileCount(); ordinal++) {
      File file = file(ordinal);
      out.writeLong(file.key().high());
      out.writeLong(file.key().low());
      out.writeInt(file.rowCounts().length);
      for (int rows : file.rowCounts()) {
        out.writeInt(rows);
      }
    }
  }

  static Granules read(ByteBuffer in) {
    List<File> files = new ArrayList<>();
    for (int left = SegmentContents.count(in); left > 0; left--) {
      FileKey key = new FileKey(in.getLong(), in.getLong());
      int[] rowCounts = new int[SegmentContents.count(in)];
      Arrays.setAll(rowCounts, granule -> Objects.checkIndex(in.getInt(), Integer.MAX_VALUE));
      files.add(new File(key, rowCounts));
    }
    return new Granules(files);
  }

  private int slotOf(FileKey key) {
    int slot = (int) key.low() & (slots.length - 1);
    while (slots[slot] != 0
        && (keys[2 * slots[slot] - 2] != key.high() || keys[2 * slots[slot] - 1] != key.low())) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
