package dev.skipstone.iceberg;

import static dev.skipstone.iceberg.TestTable.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.scan.table.ScanReport;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaTest extends IcebergTestBase {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void followsFieldIdsThroughRenamesDropsAndPromotions(int format) {
    TestTable table =
        new TestTable(
            directory,
            format,
            new Schema(
                optional(1, "id", Types.IntegerType.get()),
                optional(2, "a", Types.StringType.get()),
                optional(3, "b", Types.StringType.get()),
                optional(4, "x", Types.FloatType.get()),
                optional(5, "d", Types.DecimalType.of(9, 2)),
                optional(
                    6,
                    "m",
                    Types.MapType.ofOptional(
                        7, 8, Types.StringType.get(), Types.IntegerType.get()))),
            PartitionSpec.unpartitioned());
    assertReadsAsIceberg(table);
    table.append(List.of(row(-1, "a1", "b1", 0.5, 150, List.of(row("k", 1)))));
    table.table().updateSchema().deleteColumn("a").commit();
    table
        .table()
        .updateSchema()
        .renameColumn("b", "a")
        .updateColumn("id", Types.LongType.get())
        .updateColumn("x", Types.DoubleType.get())
        .updateColumn("d", Types.DecimalType.of(30, 2))
        .commit();
    table.table().updateSchema().addColumn("b", Types.StringType.get()).commit();
    table.append(List.of(row(1L << 40, "a2", 0.1, new BigDecimal("1e20").setScale(2), null, "b2")));
    assertReadsAsIceberg(table);
    assertThat(text("SELECT a, b FROM " + table.scan("") + " WHERE id = -1"))
        .isEqualTo("[[b1, null]]");
    for (String filter :
        List.of("id = -1", "id > 0", "x = 0.5", "x < 0.5", "d = 1.5", "d > 2", "a = 'b1'")) {
      ScanReport report = report("SELECT * FROM " + table.scan("") + " WHERE " + filter);
      assertThat(List.of(report.removed().get("file_statistics").files(), report.rowsKept()))
          .as(filter)
          .containsExactly(1L, 1L);
    }
  }

  @Test
  void givesOldFilesTheInitialDefault() {
    TestTable table =
        new TestTable(
            directory,
            3,
            new Schema(
                optional(1, "id", Types.IntegerType.get()),
                optional(2, "s", Types.StructType.of(optional(4, "k", Types.IntegerType.get()))),
                optional(
                    3,
                    "l",
                    Types.ListType.ofOptional(
                        5, Types.StructType.of(optional(6, "k", Types.IntegerType.get()))))),
            PartitionSpec.unpartitioned());
    table.append(List.of(row(1, row(1), Arrays.asList(row(1), null, row(2))), row(2, null, null)));
    table
        .table()
        .updateSchema()
        .addColumn("colour", Types.StringType.get(), Literal.of("red"))
        .addColumn("s", "v", Types.IntegerType.get(), Literal.of(7))
        .addColumn("l", "v", Types.IntegerType.get(), Literal.of(8))
        .commit();
    table.table().updateSchema().updateColumnDefault("colour", Literal.of("blue")).commit();
    table.append(List.of(row(3, row(3, null), null, null)));
    assertThat(text("SELECT * FROM " + table.scan("") + " ORDER BY id"))
        .isEqualTo(
            "[[1, [1, 7], [[1, 8], null, [2, 8]], red], [2, null, null, red], [3, [3, null], null, null]]");
    assertThat(ids(table.scan("") + " WHERE colour = 'red'")).isEqualTo("[1, 2]");
    assertThat(ids(table.scan("") + " WHERE colour IS NULL")).isEqualTo("[3]");
    assertThat(ids(table.scan("") + " WHERE s.v = 7")).isEqualTo("[1]");
    assertThat(ids(table.scan("") + " WHERE s.v IS NULL")).isEqualTo("[2, 3]");
  }

  @Test
  void findsTheColumnsOfImportedFilesByNameMappingAndPartition() throws Exception {
    TestTable table =
        new TestTable(
            directory, 2, SIMPLE, PartitionSpec.builderFor(SIMPLE).identity("name").build());
    Path file = directory.resolve("imported.parquet");
    db.execute("COPY (SELECT 1 AS id) TO '" + file + "' (FORMAT parquet)");
    table
        .table()
        .newAppend()
        .appendFile(
            DataFiles.builder(table.table().spec())
                .withPath("file:" + file)
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(1)
                .withPartitionPath("name=hive")
                .build())
        .commit();
    assertFails(ErrorCode.UNSUPPORTED, "no name mapping", table.scan(""));
    table
        .table()
        .updateProperties()
        .set(
            "schema.name-mapping.default",
            NameMappingParser.toJson(MappingUtil.create(table.table().schema())))
        .commit();
    table.table().updateSchema().renameColumn("id", "key").commit();
    assertThat(text("SELECT key, name FROM " + table.scan(""))).isEqualTo("[[1, hive]]");

    table.table().updateSpec().removeField("name").commit();
    table.append(List.of(row(2, "plain")));
    db.execute("CREATE TEXT INDEX ON '" + directory + "' FOR COLUMNS (name)");
    assertReadsAsIceberg(table);
    assertThat(text("SELECT key FROM " + table.scan("") + " WHERE name LIKE '%hive%'"))
        .isEqualTo("[[1]]");
  }

  @Test
  void refusesAVariantByName() {
    TestTable table = simple(3);
    table.table().updateSchema().addColumn("payload", Types.VariantType.get()).commit();
    assertFails(ErrorCode.UNSUPPORTED, "payload is a variant", table.scan(""));
  }
}
