package dev.skipstone.spark.plan;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.StoredField;
import dev.skipstone.planner.expr.Expr.Column;
import dev.skipstone.planner.table.ColumnNames;
import dev.skipstone.planner.table.Snapshot;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table's columns and the fields of its structs, as they were when Spark loaded it. */
public final class TableColumns {
  private final List<StoredField> roots;
  private final StructType schema;
  private final Map<Column, ColumnPath> paths = new HashMap<>();
  private final Map<List<String>, Column> byNames = new HashMap<>();

  public TableColumns(Snapshot table) {
    this.roots = table.columns();
    this.schema = SparkTypes.structOf(roots);
    for (ColumnPath path : ColumnNames.all(table)) {
      Column column = Column.fresh(path.toString(), path.type());
      paths.put(column, path);
      byNames.put(path.fields().stream().map(StoredField::name).toList(), column);
    }
  }

  public StructType schema() {
    return schema;
  }

  /** Fails unless a later snapshot still has these columns. It may have more. */
  public void requireIn(Snapshot later) {
    Set<StoredField> present = new HashSet<>(later.columns());
    for (StoredField root : roots) {
      if (!present.contains(root)) {
        throw ErrorCode.CONFLICT.error(
            "Column %s of %s has changed since Spark loaded the table. Load it again.",
            root.name(), later.location());
      }
    }
  }

  Map<Column, ColumnPath> paths() {
    return paths;
  }

  /** Spark has resolved the names already, so they match exactly. */
  @Nullable Column find(List<String> names) {
    return byNames.get(names);
  }

  ColumnPath pathOf(Column column) {
    return Objects.requireNonNull(paths.get(column));
  }

  /** What to read for a pruned copy of the {@link #schema}. */
  List<ColumnPath> pathsOf(StructType wanted) {
    return Arrays.stream(wanted.fields())
        .map(
            field ->
                ColumnPath.of(
                    SparkTypes.prune(roots.get(schema.fieldIndex(field.name())), field.dataType())))
        .toList();
  }
}
