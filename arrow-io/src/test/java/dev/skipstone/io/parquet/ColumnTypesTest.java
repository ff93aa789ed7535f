package dev.skipstone.io.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.io.parquet.write.WriteOptions;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Decimal;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.io.type.Interval;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Columns are found as a table names them, and come out in its types: rows, bounds and probes
 * alike.
 */
class ColumnTypesTest {
  @TempDir Path directory;

  /** One for all the files of a test, so that what is cached of one could leak to the next. */
  private final Context context = Context.withDefaults();

  private Path duckDb(String query, String options) throws SQLException {
    return TestFiles.fromDuckDb(directory.resolve("f"), query, options);
  }

  static Stream<Object[]> conversions() {
    return Stream.of(
        new Object[] {"-7::TINYINT", Primitive.BIGINT, -7L},
        new Object[] {"-7::INT", Primitive.DOUBLE, -7.0},
        new Object[] {"-7::INT", new Decimal(12, 2), -700L},
        new Object[] {"-7::BIGINT", new Decimal(22, 1), new BigDecimal("-7.0")},
        new Object[] {"1.1::FLOAT", Primitive.DOUBLE, (double) 1.1f},
        new Object[] {"-1.25::DECIMAL(5,2)", new Decimal(10, 4), -12500L},
        new Object[] {"-1.25::DECIMAL(25,2)", new Decimal(30, 3), new BigDecimal("-1.250")},
        new Object[] {"4000000000::UINTEGER", Primitive.BIGINT, 4_000_000_000L},
        new Object[] {
          "18446744073709551615::UBIGINT",
          new Decimal(20, 0),
          new BigDecimal("18446744073709551615")
        },
        new Object[] {"DATE '1969-12-30'", Primitive.TIMESTAMP, -2 * Interval.MICROS_PER_DAY},
        new Object[] {"'1970-01-01 00:00:01.5'::TIMESTAMP_MS", Primitive.TIMESTAMPTZ, 1_500_000L},
        new Object[] {
          "'1970-01-01 00:00:01.000002003'::TIMESTAMP_NS", Primitive.TIMESTAMP, 1_000_002L
        },
        new Object[] {"TIME '00:00:02'", Primitive.TIME, 2_000_000L},
        new Object[] {
          "'f0e1d2c3-0000-4000-8000-00000000000a'::UUID",
          Primitive.VARCHAR,
          Bytes.of("f0e1d2c3-0000-4000-8000-00000000000a")
        },
        new Object[] {"'b'::ENUM('a', 'b')", Primitive.VARCHAR, Bytes.of("b")});
  }

  @ParameterizedTest
  @MethodSource("conversions")
  void convertsRowsBoundsAndProbes(String value, DataType type, Object expected)
      throws SQLException {
    try (ParquetFile file =
        TestFiles.open(
            duckDb("SELECT if(range = 1, NULL, (" + value + ")) AS X FROM range(99)", ""))) {
      ParquetColumn column = file.column(TestFiles.x(type));
      assertThat(TestFiles.readAll(file, TestFiles.x(type))).startsWith(expected, null, expected);
      assertThat(column.rowGroupBounds().min().get(0)).isEqualTo(expected);
      assertThat(column.mayContainAny(0, List.of(expected))).isTrue();
    }
  }

  @Test
  void refusesATypeThatDoesNotFit() throws SQLException {
    Path file = duckDb("SELECT 300 AS x", "");
    assertThatThrownBy(() -> TestFiles.readAll(file, TestFiles.x(Primitive.VARCHAR)))
        .hasMessageContainingAll("'x'", file.toString(), "INTEGER", "VARCHAR");
    assertThatThrownBy(() -> TestFiles.readAll(file, TestFiles.x(Primitive.TINYINT)))
        .hasMessageContaining("beyond the range of TINYINT");
  }

  @Test
  void aWideDecimalLosesNoDigit() throws Exception {
    String digits = "12345678901234567890.25";
    Path file =
        duckDb(
            "SELECT unnest([9, 10, " + digits + "])::DECIMAL(38,2) AS x, 0.1::DECIMAL(38,2) AS y",
            "");
    TestFiles.editFooter(
        file,
        footer ->
            footer.getSchema().stream()
                .skip(1)
                .forEach(leaf -> leaf.setPrecision(50).unsetLogicalType()));
    assertThatThrownBy(() -> TestFiles.readAll(file, TestFiles.x(Primitive.DOUBLE)))
        .hasMessageContainingAll("'x'", "wide_decimal_as_string");
    try (ParquetFile open = TestFiles.open(file)) {
      assertThat(TestFiles.readAll(open, ColumnPath.of(open.schema().get(1)))).containsOnly(0.1);
      ColumnPath text =
          TestFiles.x(
              new TypeOptions(false, true, null).rowType(open, false).children().get(0).type());
      assertThat(TestFiles.readAll(open, text))
          .map(String::valueOf)
          .containsExactly("9.00", "10.00", digits);
      assertThat(open.column(text).mayContainAny(0, List.of(Bytes.of("9.00")))).isTrue();
    }
  }

  @Test
  void int96KeepsItsNanosecondsWhereItHasAny() throws Exception {
    assertThat(readInt96("(1000), (123456789)", null, true)).containsExactly(1000L, 123_456_789L);
    assertThat(readInt96("(1000), (2000)", null, true)).containsExactly(1L, 2L);
    assertThat(readInt96("(1000), (2000)", true, true)).containsExactly(1000L, 2000L);
    assertThat(readInt96("(1000), (2001)", false, true)).containsExactly(1L, 2L);
    assertThatThrownBy(() -> readInt96("(1000), (2001)", null, false))
        .hasMessageContainingAll("'x'", "int96_nanos");
  }

  /** An INTERVAL has the twelve bytes of an INT96: here nanoseconds, and the Julian day of 1970. */
  private List<Object> readInt96(String nanos, Boolean option, boolean looksAtValues)
      throws Exception {
    Path file =
        duckDb(
            "SELECT to_months(n) + to_milliseconds(2440588) AS x FROM (VALUES " + nanos + ") t(n)",
            "");
    TestFiles.editFooter(
        file,
        footer -> {
          footer.getSchema().get(1).setType(Type.INT96).unsetConverted_type();
          footer.getRow_groups().get(0).getColumns().get(0).getMeta_data().setType(Type.INT96);
        });
    TypeOptions types = new TypeOptions(false, false, option);
    try (ParquetFile open = TestFiles.open(file, context)) {
      StoredField column = StoredField.of(types.rowType(open, looksAtValues).children().get(0));
      return TestFiles.readAll(open, ColumnPath.of(types.checked(column)));
    }
  }

  @Test
  void findsColumnsByIdBeforeName() throws SQLException {
    Path file = duckDb("SELECT 1 AS a, 2 AS b", "FIELD_IDS {a: 10, b: 20}");
    IntFunction<ColumnPath> named =
        id ->
            ColumnPath.of(
                new StoredField("a", Primitive.INTEGER, "a", id, true, List.of(), Map.of()));
    assertThat(TestFiles.readAll(file, named.apply(20))).containsExactly(2L);
    assertThat(TestFiles.readAll(file, named.apply(30))).containsExactly((Object) null);
  }

  @Test
  void tellsColumnsOfOneNameApart() throws Exception {
    Path file = duckDb("SELECT 1 AS a, 2 AS b, 3 AS a_1", "");
    TestFiles.editFooter(file, footer -> footer.getSchema().get(2).setName("a"));
    try (ParquetFile open = TestFiles.open(file)) {
      assertThat(open.schema()).extracting(StoredField::name).containsExactly("a", "a_2", "a_1");
      assertThat(TestFiles.readAll(open, ColumnPath.of(open.schema().get(1)))).containsExactly(2L);
    }
  }

  @Test
  void keepsTheShapeOfStructsWhoseFieldsAreAllAbsent() throws SQLException {
    Path file = duckDb("FROM (VALUES ([{old: 1}, NULL]), (NULL), ([])) t(x)", "");
    DataType type =
        new DataType.ListOf(new DataType.Struct(List.of(new Field("new", Primitive.VARCHAR))));
    assertThat(TestFiles.readAll(file, TestFiles.x(type)))
        .containsExactly(Arrays.asList(Collections.singletonList(null), null), null, List.of());
  }

  @Test
  void rebasesSparksJulianDates() throws IOException {
    long gregorian = LocalDate.of(1500, 6, 1).toEpochDay();
    Path file =
        TestFiles.ofColumn(
            directory.resolve("f"),
            Primitive.DATE,
            List.of(gregorian + 10, 0L),
            WriteOptions.DEFAULTS.withBloomColumns(Set.of("x")));
    TestFiles.editFooter(
        file,
        footer ->
            footer.addToKey_value_metadata(
                new KeyValue("org.apache.spark.version").setValue("2.4.8")));
    try (ParquetFile open = TestFiles.open(file)) {
      assertThat(TestFiles.readAll(open, TestFiles.x(Primitive.DATE)))
          .containsExactly(gregorian, 0L);
      assertThat(open.column(TestFiles.x(Primitive.DATE)).mayContainAny(0, List.of(gregorian)))
          .isTrue();
    }
  }

  @Test
  void probesBothZeros() {
    Path file =
        TestFiles.ofColumn(
            directory.resolve("f"),
            Primitive.DOUBLE,
            List.of(-0.0, 5.0),
            WriteOptions.DEFAULTS.withDictionaryBytes(0).withBloomColumns(Set.of("x")));
    try (ParquetFile open = TestFiles.open(file)) {
      assertThat(open.column(TestFiles.x(Primitive.DOUBLE)).mayContainAny(0, List.of(0.0)))
          .isTrue();
      assertThat(open.column(TestFiles.x(Primitive.DOUBLE)).mayContainAny(0, List.of(1.0)))
          .isFalse();
    }
  }

  @Test
  void ignoresStringBoundsInTheOldSignedOrder() throws IOException {
    Path file =
        TestFiles.ofColumn(
            directory.resolve("f"),
            Primitive.VARCHAR,
            List.of(Bytes.of("a"), Bytes.of("é"), Bytes.of("z")),
            WriteOptions.DEFAULTS);
    TestFiles.editFooter(
        file,
        footer ->
            footer
                .getRow_groups()
                .get(0)
                .getColumns()
                .get(0)
                .getMeta_data()
                .setStatistics(
                    new Statistics().setMin(Bytes.of("a").array()).setMax(Bytes.of("z").array())));
    try (ParquetFile open = TestFiles.open(file)) {
      assertThat(open.column(TestFiles.x(Primitive.VARCHAR)).rowGroupBounds().max().get(0))
          .isNull();
    }
  }
}
