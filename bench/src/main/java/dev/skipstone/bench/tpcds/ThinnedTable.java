package dev.skipstone.bench.tpcds;

import dev.skipstone.Skipstone;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.roaringbitmap.RoaringBitmap;

/**
 * A Delta table of one file, from which a deletion vector takes scattered rows. Beside its log lies
 * a plain file of the rows that remain, for engines that read no log.
 */
final class ThinnedTable {
  private static final int PORTABLE_MAGIC = 1681511377;
  private static final int ROWS_PER_DELETED = 19;

  private ThinnedTable() {}

  /** Takes a query whose column {@code n} numbers its rows from 0. */
  static void write(Skipstone db, String rows, Path table) throws IOException {
    if (Files.exists(table.resolve("_delta_log"))) {
      return;
    }
    Path file = Files.createDirectories(table.resolve("all")).resolve("rows.parquet");
    db.execute("COPY (%s ORDER BY n) TO '%s' (COMPRESSION snappy)".formatted(rows, file));
    db.execute(
        "COPY (FROM '%s' WHERE n %% %d <> 0 ORDER BY n) TO '%s/remaining.parquet' (COMPRESSION snappy)"
            .formatted(file, ROWS_PER_DELETED, table));
    long count =
        (Long)
            db.query("SELECT count(*) FROM '%s'".formatted(file)).toList().get(0).values().get(0);
    RoaringBitmap deleted = new RoaringBitmap();
    for (int row = 0; row < count; row += ROWS_PER_DELETED) {
      deleted.add(row);
    }
    ByteBuffer vector =
        ByteBuffer.allocate(16 + deleted.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
    deleted.serialize(vector.putInt(PORTABLE_MAGIC).putLong(1).putInt(0));
    db.execute(
        "COPY (FROM '%s' LIMIT 0) TO '%s' (FORMAT delta)".formatted(file, table.resolve("log")));
    Files.writeString(
        table.resolve("log/_delta_log/00000000000000000001.json"),
        """
        {"protocol":{"minReaderVersion":3,"minWriterVersion":7,\
        "readerFeatures":["deletionVectors"],"writerFeatures":["deletionVectors"]}}
        {"add":{"path":"all/rows.parquet","partitionValues":{},"size":%d,"modificationTime":0,\
        "dataChange":true,"stats":"{\\"numRecords\\":%d}","deletionVector":{"storageType":"i",\
        "pathOrInlineDv":"%s","sizeInBytes":%d,"cardinality":%d}}}
        """
            .formatted(
                Files.size(file),
                count,
                Base85Codec.encodeBytes(vector.array()),
                vector.capacity(),
                deleted.getCardinality()));
    Files.move(table.resolve("log/_delta_log"), table.resolve("_delta_log"));
  }
}
