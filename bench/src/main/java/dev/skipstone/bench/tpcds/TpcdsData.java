package dev.skipstone.bench.tpcds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.Skipstone;
import dev.skipstone.bench.engine.Workload;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables at one scale, as Delta tables in a directory, and the queries over them. */
record TpcdsData(Path directory, double scale) {
  /** DuckDB refuses these: a column that the generator lacks, and two reserved words. */
  private static final Set<String> LEFT_OUT = Set.of("30", "77", "90");

  /** The standard's queries, in the texts that Spark tests with. */
  Workload standard() throws IOException {
    Map<String, String> queries = new LinkedHashMap<>();
    for (int number = 1; number <= 99; number++) {
      for (String name : List.of(number + "", number + "a", number + "b")) {
        String sql = resource("/tpcds/q" + name + ".sql");
        if (sql != null && !LEFT_OUT.contains(name)) {
          queries.put(name, sql.replace('`', '"'));
        }
      }
    }
    return new Workload(generate(), queries);
  }

  /**
   * Our own queries, some of them over tables with nested columns, JSON, many columns and deleted
   * rows.
   */
  Workload varied() throws IOException {
    List<Path> tables = new ArrayList<>(generate());
    try (Skipstone db = Skipstone.open()) {
      for (Map.Entry<String, String> derived : statements("derived.sql").entrySet()) {
        Path table = pathOf(derived.getKey());
        String rows = derived.getValue().replace("$d", pathOf("").toString());
        db.execute("COPY (" + rows + ") TO '" + table + "' (FORMAT delta, MODE 'ignore')");
        tables.add(table);
      }
      tables.add(pathOf("thinned"));
      ThinnedTable.write(
          db,
          "SELECT row_number() OVER () - 1 AS n, * FROM '" + pathOf("store_sales") + "'",
          pathOf("thinned"));
    }
    return new Workload(tables, statements("varied.sql"));
  }

  private List<Path> generate() throws IOException {
    List<Path> tables = new ArrayList<>();
    for (Table table : Table.getBaseTables()) {
      if (table != Table.DBGEN_VERSION) {
        tables.add(pathOf(table.getName()));
        if (!Files.exists(pathOf(table.getName()).resolve("_delta_log"))) {
          write(table);
        }
      }
    }
    return tables;
  }

  private Path pathOf(String table) {
    return directory
        .toAbsolutePath()
        .resolve("sf" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString())
        .resolve(table);
  }

  private void write(Table table) throws IOException {
    Path text = Files.createTempFile(table.getName(), ".csv");
    try (Skipstone db = Skipstone.open()) {
      try (Writer out = Files.newBufferedWriter(text)) {
        // This table has two million rows at any scale, which would be most of a small one.
        long rowsLeft =
            table == Table.CUSTOMER_DEMOGRAPHICS && scale < 1 ? 200_000 : Long.MAX_VALUE;
        for (List<List<String>> rows :
            Results.constructResults(
                table, Session.getDefaultSession().withScale(scale).withTable(table))) {
          out.write(
              rows.get(0).stream()
                  .map(cell -> Objects.toString(cell, ""))
                  .collect(Collectors.joining("|", "", "\n")));
          if (--rowsLeft == 0) {
            break;
          }
        }
      }
      db.execute(
          "COPY (FROM read_csv('%s', delim => '|', header => false, columns => {%s})) TO '%s' (FORMAT delta)"
              .formatted(
                  text,
                  Stream.of(table.getColumns())
                      .map(TpcdsData::declaration)
                      .collect(Collectors.joining(", ")),
                  pathOf(table.getName())));
    } finally {
      Files.delete(text);
    }
  }

  private static String declaration(Column column) {
    ColumnType type = column.getType();
    String name =
        switch (type.getBase()) {
          case IDENTIFIER, INTEGER -> "INTEGER";
          case DATE -> "DATE";
          case DECIMAL ->
              "DECIMAL(%d,%d)"
                  .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
          default -> "VARCHAR";
        };
    return "'" + column.getName() + "': '" + name + "'";
  }

  /** The statements of a script, each by the comment above it. */
  private static Map<String, String> statements(String script) throws IOException {
    Map<String, String> named = new LinkedHashMap<>();
    for (String statement : Objects.requireNonNull(resource(script)).strip().split(";\\s*")) {
      String[] parts = statement.split("\n", 2);
      named.put(parts[0].substring("-- ".length()), parts[1]);
    }
    return named;
  }

  private static @Nullable String resource(String name) throws IOException {
    try (InputStream in = TpcdsData.class.getResourceAsStream(name)) {
      return in == null ? null : new String(in.readAllBytes(), UTF_8);
    }
  }
}
