package dev.skipstone.iceberg.delete;

import dev.skipstone.io.Context;
import dev.skipstone.io.memory.Cacheable;
import dev.skipstone.io.memory.Reservation;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.io.type.Bytes;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.vector.Vector;
import dev.skipstone.io.zone.RowRanges;
import dev.skipstone.planner.expr.ValueSet;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.prune.ParquetPruner;
import dev.skipstone.planner.table.DataFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * An equality delete file: the keys of the deleted rows, in which a null equals a null.
 *
 * @param filter passes at least those rows: each of their columns has a value that some key has
 */
record EqualityDeletes(
    Set<List<@Nullable Object>> keys, Predicate filter, ValueSet firstValues, long retainedBytes)
    implements Cacheable {
  /** Adds the positions of a data file's rows whose key is in any of the delete files. */
  static void mark(
      DataFile data,
      List<ColumnPath> key,
      List<DeleteFile> files,
      RoaringBitmap deleted,
      Context context) {
    try (ReadBuffers buffers = new ReadBuffers();
        ParquetFile parquet = data.open(context, buffers);
        Reservation memory = new Reservation(context.memory(), "equality deletes")) {
      // Deletes are found as a filter's rows are, so statistics spare most of the reading.
      ParquetPruner pruner = new ParquetPruner(parquet, List.of(), context.settings());
      List<EqualityDeletes> relevant = new ArrayList<>();
      RowRanges rows = RowRanges.NONE;
      for (DeleteFile file : files) {
        EqualityDeletes deletes =
            context.cached(
                file.info().path(), file, EqualityDeletes.class, () -> read(file, context));
        RowRanges candidates = deletes.candidates(pruner);
        if (!candidates.isEmpty()) {
          memory.grow(deletes.retainedBytes());
          relevant.add(deletes);
          rows = rows.union(candidates);
        }
      }
      ValueSet first =
          ValueSet.unionOf(relevant.stream().map(EqualityDeletes::firstValues).toList());
      Set<List<@Nullable Object>> keys =
          relevant.size() == 1
              ? relevant.get(0).keys()
              : relevant.stream()
                  .flatMap(deletes -> deletes.keys().stream())
                  .collect(Collectors.toSet());
      for (int group = 0; group < parquet.rowGroupCount() && !rows.isEmpty(); group++) {
        ColumnWalk.rows(
            parquet,
            group,
            rows.intersect(pruner.rowsOf(group)),
            key,
            context,
            (base, columns) -> {
              Vector leading = columns.get(0);
              for (int row = 0; row < leading.size(); row++) {
                if ((leading.isNull(row)
                        || first.isInside(first.rank(leading.flat(), leading.flatRow(row))))
                    && keys.contains(keyOf(columns, row))) {
                  deleted.add(Math.toIntExact(base + row));
                }
              }
            });
      }
    }
  }

  private RowRanges candidates(ParquetPruner pruner) {
    RowRanges rows = RowRanges.NONE;
    for (ParquetPruner.RowGroup group :
        pruner.rowGroups(filter, RowRanges.ALL, (stage, index) -> {})) {
      rows =
          rows.union(group.rows().intersect(pruner.pages(group.index(), group.residual()).rows()));
    }
    return rows;
  }

  private static EqualityDeletes read(DeleteFile file, Context context) {
    Set<List<@Nullable Object>> keys = new HashSet<>();
    try (Reservation memory = new Reservation(context.memory(), "equality deletes")) {
      ColumnWalk.all(
          file.info(),
          file.key(),
          context,
          (base, columns) -> {
            long bytes = 0;
            for (int row = 0; row < columns.get(0).size(); row++) {
              List<@Nullable Object> key = keyOf(columns, row);
              bytes += keys.add(key) ? sizeOf(key) : 0;
            }
            memory.grow(bytes);
          });
      List<ValueSet> values = new ArrayList<>();
      List<Predicate> tests = new ArrayList<>();
      for (int column = 0; column < file.key().size(); column++) {
        List<Object> present = new ArrayList<>();
        for (List<@Nullable Object> key : keys) {
          Optional.ofNullable(key.get(column)).ifPresent(present::add);
        }
        values.add(ValueSet.of(present));
        tests.add(
            Predicate.within(
                file.key().get(column), values.get(column), present.size() < keys.size()));
      }
      return new EqualityDeletes(
          keys,
          Predicate.and(tests),
          values.get(0),
          500 + keys.stream().mapToLong(EqualityDeletes::sizeOf).sum());
    }
  }

  private static List<@Nullable Object> keyOf(List<Vector> columns, int row) {
    List<@Nullable Object> key = new ArrayList<>(columns.size());
    columns.forEach(column -> key.add(column.get(row)));
    return key;
  }

  private static long sizeOf(List<@Nullable Object> key) {
    return 90
        + key.stream()
            .mapToLong(value -> value instanceof Bytes bytes ? 110 + 2L * bytes.length() : 90)
            .sum();
  }
}
