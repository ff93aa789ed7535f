package dev.skipstone.io.parquet.metadata;

import dev.skipstone.core.memory.Cacheable;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.io.parquet.decode.MalformedException;
import dev.skipstone.io.parquet.schema.LeafColumn;
import dev.skipstone.io.parquet.schema.LeafType;
import dev.skipstone.io.parquet.schema.LegacyCalendar;
import dev.skipstone.io.parquet.schema.Schema;
import dev.skipstone.io.parquet.schema.SchemaNode;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.Layout;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A file's footer, reduced to what reading needs. A chunk is parsed and checked when first used.
 */
public final class Footer implements Cacheable {
  /** The writers that compared decimals byte by byte. */
  private static final Pattern MISORDERS_DECIMALS =
      Pattern.compile("parquet-cpp(-arrow)? version [0-3]\\.|parquet-rs version (1?\\d|2[0-5])\\.");

  private final Schema schema;
  private final LegacyCalendar calendar;
  private final boolean isFromSpark;
  private final long[] firstRows;
  private final String file;
  private final byte[] bytes;
  private final List<int[]> chunkStarts;

  /** By row group, then leaf. */
  private final AtomicReferenceArray<@Nullable StoredChunk> chunks;

  private final BitSet ordered = new BitSet();
  private final long retainedBytes;
  private final Map<ColumnPath, FileColumn> columns = new ConcurrentHashMap<>();

  private volatile @Nullable ByteRange pageIndexes;

  /** The checksum of the stored footer. */
  final long checksum;

  /** The file as the store described it when it last had this footer. */
  volatile @Nullable FileInfo seen;

  Footer(String file, byte[] bytes, FileMetaData stored, List<int[]> chunkStarts) {
    this.file = file;
    this.bytes = bytes;
    this.chunkStarts = chunkStarts;
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    checksum = crc.getValue();
    List<RowGroup> groups = stored.getRow_groups();
    schema = new Schema(stored.getSchema());
    Map<String, String> properties = new HashMap<>();
    for (KeyValue pair :
        stored.isSetKey_value_metadata() ? stored.getKey_value_metadata() : List.<KeyValue>of()) {
      properties.put(pair.getKey(), Objects.requireNonNullElse(pair.getValue(), ""));
    }
    calendar = LegacyCalendar.of(properties);
    isFromSpark = properties.containsKey("org.apache.spark.version");
    String writer = Objects.requireNonNullElse(stored.getCreated_by(), "");
    for (LeafColumn leaf : schema.leaves()) {
      ordered.set(leaf.index(), hasKnownOrder(stored, leaf, writer));
    }
    firstRows = new long[groups.size() + 1];
    if (chunkStarts.size() != groups.size()) {
      throw new MalformedException("a row group has no single list of columns");
    }
    for (int group = 0; group < groups.size(); group++) {
      firstRows[group + 1] = firstRows[group] + groups.get(group).getNum_rows();
      if (firstRows[group + 1] < firstRows[group]) {
        throw new MalformedException(
            "row group %d has %d rows", group, groups.get(group).getNum_rows());
      }
      if (chunkStarts.get(group).length != schema.leaves().size()) {
        throw new MalformedException(
            "a row group has %d columns, but the schema has %d",
            chunkStarts.get(group).length, schema.leaves().size());
      }
    }
    chunks = new AtomicReferenceArray<>(groups.size() * schema.leaves().size());
    checkRowCounts();
    // The weight is fixed, so it allows for every chunk being parsed.
    long weight = 500 + 2L * bytes.length + 200L * chunks.length();
    for (SchemaElement element : stored.getSchema()) {
      weight += 700 + 2L * element.getName().length();
    }
    retainedBytes = weight;
  }

  /** A count of rows may be all that a query reads, so one flat column must bear it out. */
  private void checkRowCounts() {
    for (LeafColumn leaf : schema.leaves()) {
      if (leaf.levels().repetition() == 0) {
        for (int group = 0; group < rowGroupCount(); group++) {
          chunk(group, leaf);
        }
        return;
      }
    }
  }

  /** The part of the file with all page indexes, which writers keep together. */
  ByteRange pageIndexes() {
    ByteRange span = pageIndexes;
    if (span == null) {
      span = spanOfPageIndexes();
      pageIndexes = span;
    }
    return span;
  }

  private ByteRange spanOfPageIndexes() {
    long start = Long.MAX_VALUE;
    long end = 0;
    for (int group = 0; group < rowGroupCount(); group++) {
      for (LeafColumn leaf : schema.leaves()) {
        StoredChunk chunk = chunk(group, leaf);
        if (chunk.hasOffsetIndex()) {
          start = Math.min(start, chunk.offsetIndexAt);
          end = Math.max(end, chunk.offsetIndexAt + chunk.offsetIndexLength);
        }
        if (chunk.hasColumnIndex()) {
          start = Math.min(start, chunk.columnIndexAt);
          end = Math.max(end, chunk.columnIndexAt + chunk.columnIndexLength);
        }
      }
    }
    return start < end ? new ByteRange(start, end - start) : new ByteRange(0, 0);
  }

  private StoredChunk parse(int rowGroup, LeafColumn leaf) {
    ColumnChunk chunk =
        Thrift.read(
            new ColumnChunk(), bytes, chunkStarts.get(rowGroup)[leaf.index()], bytes.length);
    ColumnMetaData meta = chunk.getMeta_data();
    if (meta == null
        || meta.getType() != leaf.physical().type()
        || (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty())) {
      throw new MalformedException(
          "a chunk of column '%s' is missing or of another type", leaf.path());
    }
    long rows = firstRows[rowGroup + 1] - firstRows[rowGroup];
    if (leaf.levels().repetition() == 0 && meta.getNum_values() != rows) {
      throw new MalformedException(
          "column '%s' has %d values in a row group of %d rows",
          leaf.path(), meta.getNum_values(), rows);
    }
    return new StoredChunk(chunk, ZoneStatistics.of(meta.getStatistics(), leaf, isOrdered(leaf)));
  }

  private static boolean hasKnownOrder(FileMetaData stored, LeafColumn leaf, String writer) {
    LeafType.Form form = leaf.type().form();
    if (form == LeafType.Form.INT96
        || form == LeafType.Form.INTERVAL
        || form == LeafType.Form.OPAQUE) {
      return false;
    }
    if (leaf.index() >= stored.getColumn_ordersSize()) {
      return ZoneStatistics.isSignedNumber(leaf);
    }
    if (form == LeafType.Form.DECIMAL
        && leaf.physical().layout() == Layout.BYTES
        && MISORDERS_DECIMALS.matcher(writer).lookingAt()) {
      return false;
    }
    ColumnOrder order = stored.getColumn_orders().get(leaf.index());
    return order.isSetTYPE_ORDER() || order.isSetIEEE_754_TOTAL_ORDER();
  }

  public SchemaNode root() {
    return schema.root();
  }

  /** Finds a table's column in this footer, which is that of {@code file}. */
  public FileColumn column(ColumnPath path, String file) {
    FileColumn column = columns.get(path);
    if (column == null) {
      if (columns.size() > 4 * schema.leaves().size() + 16) {
        columns.clear(); // Keeps the footer near its stated weight, whatever is asked of it.
      }
      column = new FileColumn(this, path, file);
      columns.put(path, column);
    }
    return column;
  }

  List<LeafColumn> leaves() {
    return schema.leaves();
  }

  public boolean isFromSpark() {
    return isFromSpark;
  }

  LegacyCalendar calendar() {
    return calendar;
  }

  public int rowGroupCount() {
    return firstRows.length - 1;
  }

  /** One past the last group gives the file's total. */
  public long firstRow(int rowGroup) {
    return firstRows[rowGroup];
  }

  public StoredChunk chunk(int rowGroup, LeafColumn leaf) {
    int index = rowGroup * schema.leaves().size() + leaf.index();
    StoredChunk chunk = chunks.get(index);
    if (chunk != null) {
      return chunk;
    }
    try {
      chunk = parse(rowGroup, leaf);
    } catch (MalformedException e) {
      throw FileSource.damaged(file + " (footer)", e);
    }
    // A chunk's identity is a cache key, so all threads must get the same one.
    return Objects.requireNonNullElse(chunks.compareAndExchange(index, null, chunk), chunk);
  }

  /** Whether the leaf's newer bounds, the page index's among them, are in its type's order. */
  boolean isOrdered(LeafColumn leaf) {
    return ordered.get(leaf.index());
  }

  @Override
  public long retainedBytes() {
    return retainedBytes;
  }
}
