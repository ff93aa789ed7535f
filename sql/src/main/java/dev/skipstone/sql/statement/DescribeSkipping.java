package dev.skipstone.sql.statement;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.layout.inspect.SkippingSurvey;
import dev.skipstone.sql.parse.SqlStatement;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DESCRIBE SKIPPING. */
final class DescribeSkipping {
  private static final DataType PERCENT = new DataType.Decimal(5, 2);
  private static final List<Field> COLUMNS =
      List.of(
          new Field("column_name", Primitive.VARCHAR),
          new Field("column_type", Primitive.VARCHAR),
          new Field("statistics_pct", PERCENT),
          new Field("blooms_pct", PERCENT),
          new Field("indexes", Primitive.VARCHAR),
          new Field("lookup_reads_pct", PERCENT),
          new Field("overlap", Primitive.VARCHAR));

  private DescribeSkipping() {}

  static Outcome run(SqlStatement.Inspect describe, Request request) {
    return Outcome.rows(
        COLUMNS,
        SkippingSurvey.of(request.binder().table(describe.table()), request.context()).stream()
            .limit(describe.limit())
            .map(
                column ->
                    Arrays.<@Nullable Object>asList(
                        column.column(),
                        column.column().type(),
                        percent(column.statistics()),
                        percent(column.blooms()),
                        column.indexes(),
                        percent(column.lookupReads()),
                        column.ranges()))
            .toList());
  }

  private static @Nullable BigDecimal percent(@Nullable Double share) {
    return share == null ? null : BigDecimal.valueOf(100 * share).setScale(2, RoundingMode.HALF_UP);
  }
}
