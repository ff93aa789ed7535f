package dev.skipstone.planner.commit;

import dev.skipstone.core.value.StoredField;
import dev.skipstone.io.parquet.write.WrittenFile;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.planner.table.VerbatimValue;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A change to a table. Nothing shows before the commit, and closing without one deletes the new
 * files. Thread-safe.
 */
public interface Transaction extends AutoCloseable {
  /** What the ids of Skipstone's own markers start with. */
  String OWN = "skipstone.";

  /** The table's normalised root. */
  String location();

  /** All columns in order, partition columns among them. */
  List<StoredField> columns();

  List<StoredField> partitionColumns();

  /** The columns that data files hold. */
  default List<StoredField> dataColumns() {
    return columns().stream().filter(column -> !partitionColumns().contains(column)).toList();
  }

  Map<String, String> properties();

  /** Whether the table lets files store the paths of a variant as columns. */
  boolean shredsVariants();

  /**
   * A path that no file has. Refuses values that the table cannot hold. Here and in {@link #add}, a
   * value is typed or a {@link VerbatimValue}.
   */
  String newFilePath(List<@Nullable Object> partitionValues);

  void add(WrittenFile file, List<@Nullable Object> partitionValues, Map<String, String> tags);

  /** Drops a file of the table, together with its record of deleted rows. */
  void remove(DataFile file);

  /** What a file of the table was tagged with when it was added. */
  Map<String, String> tags(DataFile file);

  /**
   * Stores a version for each of some applications with the commit, for {@link Committer#markers}
   * to give from then on. Those whose ids start with {@link #OWN} never expire, and end when the
   * table is replaced.
   *
   * @param clashes whether an id in a concurrent commit makes this one conflict
   */
  void mark(Map<String, Long> markers, Predicate<String> clashes);

  /** Commits after any concurrent commits that do not conflict, and returns the new version. */
  long commit();

  @Override
  void close();
}
