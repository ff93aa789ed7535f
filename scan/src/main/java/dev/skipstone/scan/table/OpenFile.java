package dev.skipstone.scan.table;

import dev.skipstone.io.parquet.ParquetColumn;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.StoredField;
import dev.skipstone.io.vector.FlatVector;
import dev.skipstone.io.vector.Vector;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.prune.ParquetPruner;
import dev.skipstone.planner.table.DataFile;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A data file as one worker has it open. */
record OpenFile(
    DataFile file, ParquetFile parquet, ParquetPruner pruner, List<StoredField> partitionColumns) {
  static Set<ColumnPath> columnsInUse(List<ColumnPath> outputs, Predicate predicate) {
    Set<ColumnPath> columns = new LinkedHashSet<>();
    predicate.forEachLeaf(leaf -> columns.addAll(leaf.columns()));
    columns.addAll(outputs);
    return columns;
  }

  long storedBytes(Collection<ColumnPath> columns, int rowGroup) {
    long bytes = 0;
    for (ColumnPath path : columns) {
      ParquetColumn column = pruner.column(path);
      bytes += column == null ? 0 : column.storedBytes(rowGroup);
    }
    return bytes;
  }

  /** The file's value of a partition column, as a vector of one row. */
  FlatVector partitionValue(ColumnPath column) {
    Object value = file.partitionValues().get(partitionColumns.indexOf(column.root()));
    return Vector.of(column.type(), Collections.singletonList(value));
  }
}
