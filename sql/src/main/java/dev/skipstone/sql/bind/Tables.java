package dev.skipstone.sql.bind;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.text.Spelling;
import dev.skipstone.core.text.SqlQuotes;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.TableFunction;
import dev.skipstone.engine.plan.TableTransform;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.planner.directory.FileListing;
import dev.skipstone.planner.table.TableFormat;
import dev.skipstone.planner.table.TableRef;
import dev.skipstone.sql.parse.Form;
import dev.skipstone.sql.parse.SqlForm;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.calcite.sql.*;
import org.jspecify.annotations.Nullable;

/** Binds one table in FROM: a name, a path or a table function, perhaps as of an earlier time. */
final class Tables {
  private static final Set<String> LOGS = Set.of("json", "jsonl", "ndjson", "log", "zip");

  private static final Map<String, String> READERS =
      Map.of(
          "csv",
          "read_csv",
          "tsv",
          "read_csv",
          "json",
          "read_json",
          "jsonl",
          "read_json",
          "ndjson",
          "read_json",
          "orc",
          "read_orc",
          "arrow",
          "read_arrow",
          "feather",
          "read_arrow",
          "ipc",
          "read_arrow");
  private static final String PARQUET = "parquet";

  /** Loaded only when a query names a function that is no table format's. */
  private static final class Installed {
    static final List<TableFunction> FUNCTIONS =
        ServiceLoader.load(TableFunction.class, Tables.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();
    static final List<TableTransform> TRANSFORMS =
        ServiceLoader.load(TableTransform.class, Tables.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();
  }

  private final Environment environment;
  private final Context context;

  Tables(Environment environment) {
    this.environment = environment;
    this.context = environment.context();
  }

  Relation bind(SqlForm table) {
    SqlNode source = table.operand(0);
    Relation rows;
    String name;
    if (source instanceof SqlIdentifier identifier) {
      name = identifier.names.get(identifier.names.size() - 1);
      rows = named(identifier.names);
    } else if (source instanceof SqlLiteral literal) {
      String path = String.valueOf(Literals.of(literal).value());
      String[] steps = path.split("/");
      name = steps.length == 0 ? "" : steps[steps.length - 1].split("\\.", 2)[0];
      rows = atPath(path);
    } else {
      name = ((SqlForm) source).name().toLowerCase(Locale.ROOT);
      rows = function(name, table);
    }
    SqlForm asOf = table.clause(Form.AS_OF);
    environment.binder().size().add(rows.scope().entries().size());
    rows = asOf == null ? rows : earlier(rows.storedTable(name).ref(), asOf);
    environment.binder().noteTable(rows.plan());
    return rows.as(name, List.of());
  }

  Relation named(List<String> name) {
    String written = String.join(".", name);
    CommonTable common = name.size() == 1 ? environment.commonTable(written) : null;
    if (common != null) {
      return common.use();
    }
    Names.Relation found = environment.binder().names().find(name, context);
    if (found instanceof Names.Table table) {
      return scan(table.ref());
    }
    if (found instanceof Names.Opened opened) {
      return Relation.of(Plan.Scan.of(opened.snapshot()));
    }
    if (found instanceof Names.View view) {
      return environment
          .binder()
          .views()
          .use(
              written,
              () ->
                  Queries.bind((SqlForm) view.query().tree(), environment.insideView(written))
                      .as(written, view.columns()));
    }
    // Spark's delta.`path`, and a path in double quotes.
    if (name.size() == 2
        && TableFormat.installed().stream()
            .anyMatch(format -> format.name().equalsIgnoreCase(name.get(0)))) {
      return scan(TableRef.of(name.get(0).toLowerCase(Locale.ROOT), name.get(1)));
    }
    if (name.size() == 1 && (written.contains("/") || written.contains("."))) {
      return atPath(written);
    }
    List<String> known = new ArrayList<>(environment.binder().names().known());
    for (var table = environment.commonTables();
        table != null;
        table = table.environment().commonTables()) {
      known.add(table.name());
    }
    String suggestion = Spelling.suggest(written, known);
    throw ErrorCode.UNKNOWN_TABLE.error(
        "There is no table or view named %s.%s",
        written,
        suggestion.isEmpty()
            ? " SHOW TABLES lists the names; a path goes in single quotes."
            : suggestion);
  }

  Relation atPath(String path) {
    return atPath(path, false);
  }

  private Relation atPath(String path, boolean keepsStrings) {
    String extension = Extensions.of(path).format();
    if (READERS.containsKey(extension)) {
      String reader = READERS.get(extension);
      boolean isText = reader.equals("read_csv") || reader.equals("read_json");
      return installed(
          reader,
          List.of(Literals.text(path)),
          keepsStrings && isText ? Map.of("strings_as_written", Literal.TRUE) : Map.of());
    }
    // Plain Parquet comes last, as every table format's folder holds such files.
    for (TableFormat format : TableFormat.installed()) {
      if (!format.name().equals(PARQUET) && format.recognises(path, context)) {
        return scan(TableRef.of(format.name(), path));
      }
    }
    return scan(TableRef.of(PARQUET, path));
  }

  /** As {@link #atPath}, but also a log that is no table of rows, or a folder of logs. */
  private Relation eventsAt(String path) {
    Supplier<Relation> logs = () -> installed("read_logs", List.of(Literals.text(path)), Map.of());
    try {
      Relation rows = atPath(path, true);
      List<Expr.Column> columns = rows.plan().outputs();
      // CloudTrail, Azure Monitor and Microsoft Graph put their events in a list.
      boolean isEnvelope =
          rows.plan() instanceof Plan.External
              && ((columns.size() == 1 && columns.get(0).name().equalsIgnoreCase("Records"))
                  || columns.stream().anyMatch(column -> column.name().equals("@odata.context")));
      return isEnvelope ? logs.get() : rows;
    } catch (SkipstoneException noTable) {
      context.checkCancelled();
      List<FileInfo> files = FileListing.find(path, Storage.of(context)).files();
      if (files.isEmpty()
          || !files.stream().allMatch(file -> LOGS.contains(Extensions.of(file.path()).format()))) {
        throw noTable;
      }
      return logs.get();
    }
  }

  private Relation scan(TableRef table) {
    return Relation.of(Plan.Scan.of(environment.binder().open(table)));
  }

  private Relation earlier(TableRef table, SqlForm asOf) {
    Literal moment =
        Expressions.constant(asOf.operand(0), environment, "The " + asOf.name() + " of a table");
    return scan(table.asOf(asOf.name(), option(asOf.name(), moment)));
  }

  /** The elements of an UNNEST in FROM, for each row of the input. */
  static Relation unnest(SqlForm table, Plan input, Expressions expressions, boolean keepsEmpty) {
    SqlForm call = table.operand(0);
    String name = call.name().toLowerCase(Locale.ROOT);
    List<Expr> lists = expressions.bindAll(call.operands());
    for (Expr list : lists) {
      input = expressions.subqueries().attach(input, list);
    }
    return Generators.rows(
            input, name, lists, table.has(Form.ORDINALITY), keepsEmpty, expressions.environment())
        .as(name, List.of());
  }

  private Relation function(String name, SqlForm table) {
    SqlForm call = table.operand(0);
    Expressions expressions = new Expressions(environment, Scope.EMPTY, "FROM");
    if (Generators.exists(name)) {
      return unnest(table, Relation.oneRow().plan(), expressions, false);
    }
    if (name.equals("range") || name.equals("generate_series")) {
      return Series.bind(name, call, table.has(Form.ORDINALITY), expressions);
    }
    if (table.has(Form.ORDINALITY)) {
      throw ErrorCode.UNSUPPORTED.error(
          "WITH ORDINALITY is not supported for %s. Use row_number() OVER ().", name);
    }
    List<Literal> positional = new ArrayList<>();
    Map<String, Literal> named = new LinkedHashMap<>();
    for (SqlNode argument : call.operands()) {
      String option = optionName(argument);
      List<SqlNode> parts = option == null ? List.of(argument) : ((SqlForm) argument).operands();
      Literal value =
          Expressions.constant(
              withWordsAsText(parts.get(parts.size() - 1)), environment, "An argument of " + name);
      if (option == null) {
        positional.add(value);
      } else if (named.put(option.toLowerCase(Locale.ROOT), value) != null) {
        throw ErrorCode.INVALID_ARGUMENT.error("%s is given %s twice.", name, option);
      }
    }
    for (TableFormat format : TableFormat.installed()) {
      if (format.function().equals(name.equals("parquet_scan") ? "read_parquet" : name)) {
        return scan(tableRef(format, positional, named));
      }
    }
    return installed(name, positional, named);
  }

  /** As in DuckDB, the types in an argument such as <code>{'day': DATE}</code> need no quotes. */
  private static SqlNode withWordsAsText(SqlNode argument) {
    if (!(argument instanceof SqlForm struct) || !struct.name().equals("struct_pack")) {
      return argument;
    }
    return struct.withOperands(
        struct.operands().stream()
            .map(
                member ->
                    member instanceof SqlForm named
                            && named.form() == Form.NAMED
                            && named.operand(0) instanceof SqlIdentifier word
                            && word.isSimple()
                        ? named.withOperands(
                            List.of(
                                SqlLiteral.createCharString(
                                    word.getSimple(), word.getParserPosition())))
                        : member)
            .toList());
  }

  /** The name in {@code name => value}, {@code name := value} or {@code name = value}. */
  private static @Nullable String optionName(SqlNode argument) {
    if (!(argument instanceof SqlForm form)) {
      return null;
    }
    if (form.form() == Form.OPERATOR
        && form.name().equals("=")
        && form.operand(0) instanceof SqlIdentifier name) {
      return String.join(".", name.names);
    }
    return form.form() == Form.NAMED ? form.name() : null;
  }

  private Relation installed(String name, List<Literal> positional, Map<String, Literal> named) {
    List<String> known = new ArrayList<>(List.of("range", "generate_series", "unnest"));
    for (TableFunction function : Installed.FUNCTIONS) {
      if (function.names().contains(name)) {
        return Relation.of(function.bind(name, positional, named, context));
      }
      known.addAll(function.names());
    }
    for (TableTransform transform : Installed.TRANSFORMS) {
      if (transform.names().contains(name)) {
        return Relation.of(transform.bind(name, inputs(name, positional), named, context));
      }
      known.addAll(transform.names());
    }
    TableFormat.installed().forEach(format -> known.add(format.function()));
    String suggestion = Spelling.suggest(name, known);
    throw ErrorCode.UNKNOWN_FUNCTION.error(
        "There is no table function named %s.%s",
        name,
        suggestion.isEmpty()
            ? " Use one of " + String.join(", ", new TreeSet<>(known)) + "."
            : suggestion);
  }

  private List<TableTransform.Input> inputs(String function, List<Literal> positional) {
    Object given = positional.size() == 1 ? positional.get(0).value() : null;
    List<?> tables = given instanceof List<?> several ? several : Collections.singletonList(given);
    if (tables.isEmpty() || !tables.stream().allMatch(Bytes.class::isInstance)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s takes a table's name or path and then named options, as in %1$s('events', name => value).",
          function);
    }
    return tables.stream().map(table -> input(String.valueOf(table))).toList();
  }

  /** The table that a text names: by its name if there is one such, else by path. */
  TableTransform.Input input(String text) {
    List<String> name = List.of(text.split("\\.", -1));
    boolean isName =
        environment.commonTable(text) != null
            || environment.binder().names().find(name, context) != null;
    return new TableTransform.Input() {
      @Override
      public String label() {
        return isName ? text : Storage.of(context).normalize(text);
      }

      @Override
      public String sql() {
        boolean isLogs =
            !isName
                && rows() instanceof Plan.External file
                && file.description().startsWith("read_logs");
        return isName
            ? SqlQuotes.readable(name)
            : (isLogs ? "read_logs(%s)" : "%s").formatted(SqlQuotes.text(text));
      }

      @Override
      public Plan rows() {
        return (isName ? named(name) : eventsAt(text)).toPlan();
      }
    };
  }

  private TableRef tableRef(
      TableFormat format, List<Literal> positional, Map<String, Literal> named) {
    Literal where =
        positional.size() == 1
            ? positional.get(0)
            : positional.isEmpty() ? named.remove("path") : null;
    List<?> paths =
        where == null
            ? List.of()
            : where.value() instanceof List<?> several
                ? several
                : Collections.singletonList(where.value());
    if (paths.isEmpty() || !paths.stream().allMatch(Bytes.class::isInstance)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s takes a path and then named options, as in %1$s('path', name => value).",
          format.function());
    }
    Map<String, String> options = new HashMap<>();
    named.forEach((name, value) -> addOption(name, value, options));
    return new TableRef(format.name(), paths.stream().map(String::valueOf).toList(), options);
  }

  /** Each member of a struct is an option of its own, such as {@code hive_types.day}. */
  private void addOption(String name, Literal value, Map<String, String> options) {
    if (value.type() instanceof DataType.Struct struct
        && value.value() instanceof List<?> members) {
      for (int i = 0; i < members.size(); i++) {
        Field member = struct.children().get(i);
        addOption(
            name + "." + member.name().toLowerCase(Locale.ROOT),
            new Literal(members.get(i), member.type()),
            options);
      }
    } else {
      options.put(name, option(name, value));
    }
  }

  private String option(String name, Literal value) {
    if (value.value() == null) {
      throw ErrorCode.INVALID_ARGUMENT.error("The option %s cannot be NULL.", name);
    }
    if (!name.equals("timestamp")) {
      return ValueText.format(
          value.value(), value.type(), context.settings().get(Settings.TIME_ZONE));
    }
    if (environment.cast(value, Primitive.TIMESTAMPTZ) instanceof Literal instant
        && instant.value() instanceof Long micros) {
      return Instant.EPOCH.plus(micros, ChronoUnit.MICROS).toString();
    }
    throw ErrorCode.INVALID_VALUE.error(
        "'%s' is no timestamp. Write one such as '2026-03-01 12:00:00'.", value.value());
  }
}
