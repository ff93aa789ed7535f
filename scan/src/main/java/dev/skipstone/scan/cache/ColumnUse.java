package dev.skipstone.scan.cache;

import dev.skipstone.core.value.ColumnPath;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** How a table's column is used, for as long as any chunk of it is cached. */
final class ColumnUse {
  /** The {@code scope} stands for the credentials and roots that read the column. */
  record Name(String table, ColumnPath column, Object scope) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Name name
          && table.equals(name.table)
          && column.equals(name.column)
          && scope.equals(name.scope);
    }

    @Override
    public int hashCode() {
      return 31 * table.hashCode() + column.hashCode();
    }
  }

  final Name name;

  /** One of its files, by which to tell who may know of it. */
  final String file;

  final AtomicInteger entries = new AtomicInteger();

  /** In rows. */
  final LongAdder hits = new LongAdder();

  final LongAdder misses = new LongAdder();

  ColumnUse(Name name, String file) {
    this.name = name;
    this.file = file;
  }
}
