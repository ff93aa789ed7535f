package dev.skipstone.planner.table;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.planner.predicate.Evidence;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One version of a table. Immutable, and shared between statements. */
public interface Snapshot {
  /** Opens this very version again, where the format has versions. */
  TableRef ref();

  /** The table's normalised root. */
  String location();

  /** Differs between two tables that were created at one location, if the format can tell. */
  String id();

  /** Names this version. A later one may have a lower number. */
  long version();

  /** Grows from one commit to the next. */
  default long commitOrder() {
    return version();
  }

  /** All columns in order, partition columns among them. */
  List<StoredField> columns();

  /** The columns whose values come from {@link DataFile#partitionValues}, not from the files. */
  List<StoredField> partitionColumns();

  Map<String, String> properties();

  FileIndex files();

  /** The last commits up to this one, newest first, by column of {@code DESCRIBE HISTORY}. */
  default List<Map<String, @Nullable Object>> history(long limit, Context context) {
    throw ErrorCode.UNSUPPORTED.error(
        "%s is a %s table, which has no history. Try DESCRIBE DETAIL.", location(), ref().format());
  }

  /**
   * The rows that commits have added since an earlier {@link #commitOrder}, with these columns.
   *
   * @return null if the format, or what is left of the table's history, cannot tell
   */
  default @Nullable Added addedSince(long commitOrder, Context context) {
    return null;
  }

  /** Unless {@code isExact}, the rows include older ones that were written again. */
  record Added(Snapshot rows, boolean isExact) {}

  /** What only this format records, by column of {@code DESCRIBE DETAIL}. */
  default Map<String, @Nullable Object> details(Context context) {
    return Map.of();
  }

  /**
   * What partitions derived from a column, such as its day or its hash bucket, prove of it in each
   * file.
   */
  default Evidence hiddenPartitions() {
    return (leaf, asked) -> null;
  }
}
