package dev.skipstone.bench.fuzz;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** Two bytes for the count in the log, then a bitmap, which is stored under a valid checksum. */
final class DeletionVectorTarget extends TableTarget {
  private static final int PORTABLE_MAGIC = 1681511377;
  private static final int NATIVE_MAGIC = 1681511376;

  private final Path file = table.resolve("deletes.bin");

  DeletionVectorTarget(Path directory) {
    super(directory);
  }

  @Override
  List<byte[]> seeds() {
    RoaringBitmap runs = RoaringBitmap.bitmapOfRange(5, 30);
    runs.runOptimize();
    List<byte[]> seeds = new ArrayList<>();
    for (RoaringBitmap rows : List.of(RoaringBitmap.bitmapOf(1, 7, 39), runs)) {
      for (boolean portable : List.of(true, false)) {
        int size = rows.serializedSizeInBytes();
        ByteBuffer seed =
            ByteBuffer.allocate(size + (portable ? 18 : 14))
                .putShort((short) rows.getCardinality())
                .order(ByteOrder.LITTLE_ENDIAN);
        rows.serialize(
            portable
                ? seed.putInt(PORTABLE_MAGIC).putLong(1).putInt(0)
                : seed.putInt(NATIVE_MAGIC).putInt(1).putInt(size));
        seeds.add(seed.array());
      }
    }
    return seeds;
  }

  @Override
  void feed(byte[] input) {
    if (input.length < Short.BYTES) {
      return;
    }
    int size = input.length - Short.BYTES;
    CRC32 checksum = new CRC32();
    checksum.update(input, Short.BYTES, size);
    write(
        file,
        ByteBuffer.allocate(size + 9)
            .put((byte) 1)
            .putInt(size)
            .put(input, Short.BYTES, size)
            .putInt((int) checksum.getValue())
            .array());
    write(
        commit(1),
        bytes(
            action("add").replace("{\"add\"", "{\"remove\""),
            addWith(
                String.format(
                    Locale.ROOT,
                    "\"deletionVector\":{\"storageType\":\"p\",\"pathOrInlineDv\":\"%s\",\"offset\":1,\"sizeInBytes\":%d,\"cardinality\":%d}",
                    file.toUri(),
                    size,
                    (int) ByteBuffer.wrap(input).getChar()))));
    query("SELECT id FROM " + scan);
  }
}
