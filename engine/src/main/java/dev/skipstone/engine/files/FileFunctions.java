package dev.skipstone.engine.files;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.TableFunction;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.time.TimeFormat;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.format.FileFormat;
import dev.skipstone.io.format.FormatOptions;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.Field;
import dev.skipstone.planner.directory.FileListing;
import dev.skipstone.planner.directory.HivePartitioning;
import dev.skipstone.planner.directory.PathOptions;
import dev.skipstone.text.arrow.ArrowFormat;
import dev.skipstone.text.csv.CsvFormat;
import dev.skipstone.text.json.JsonFormat;
import dev.skipstone.text.logs.LogFormat;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * {@code read_csv}, {@code read_json}, {@code read_orc} and {@code read_arrow}, on a file,
 * directory or glob, or a list of them.
 */
public final class FileFunctions implements TableFunction {
  private static final int BYTES_PER_VALUE = 12;

  @Override
  public Set<String> names() {
    return Set.of(
        "read_csv",
        "read_csv_auto",
        "read_json",
        "read_json_auto",
        "read_ndjson",
        "read_ndjson_auto",
        "read_logs",
        "read_orc",
        "read_arrow");
  }

  @Override
  public Plan bind(
      String name,
      List<Expr.Literal> positional,
      Map<String, Expr.Literal> named,
      Context context) {
    List<String> locations = locations(name, positional);
    Supplier<List<FileInfo>> listing =
        () ->
            locations.stream()
                .flatMap(location -> FileListing.of(location, Storage.of(context)).files().stream())
                .toList();
    return bind(name, String.join(", ", locations), listing, named, List.of(), context);
  }

  /**
   * A call for some files, which are listed once the options prove sound. See {@link FormatOptions}
   * for {@code destination}.
   */
  public static Plan bind(
      String name,
      String location,
      Supplier<List<FileInfo>> listing,
      Map<String, Expr.Literal> named,
      List<Field> destination,
      Context context) {
    Map<String, FormatOptions.Value> values = new LinkedHashMap<>();
    named.forEach(
        (option, literal) ->
            values.put(option, new FormatOptions.Value(literal.value(), literal.type())));
    FormatOptions options =
        new FormatOptions(
            name,
            values,
            destination,
            context.settings().get(Settings.TIME_ZONE),
            (pattern, zone, inNanos) -> {
              TimeFormat format = TimeFormat.strftime(pattern, true);
              return text -> format.parse(text, zone, inNanos);
            });
    FileFormat format =
        switch (name.replace("_auto", "")) {
          case "read_csv" -> new CsvFormat(options);
          case "read_json" -> new JsonFormat(options, false);
          case "read_ndjson" -> new JsonFormat(options, true);
          case "read_logs" -> new LogFormat(options);
          default -> new ArrowFormat(options, name.equals("read_orc"));
        };
    if (!options.texts("hive_types").isEmpty()) {
      throw options.invalid("hive_types", "names and types, such as {'day': 'DATE'}");
    }
    PathOptions pathOptions =
        new PathOptions(
            format instanceof LogFormat
                ? Boolean.valueOf(options.isOn("hive_partitioning"))
                : options.flag("hive_partitioning"),
            options.flag("hive_types_autocast"),
            options.fields("hive_types"),
            options.text("filename"));
    options.refuseOthers();

    List<FileInfo> files = listing.get();
    HivePartitioning paths = HivePartitioning.of(files, pathOptions, options.zone());
    FileFormat.Described stored = format.describe(files, context);
    FileColumns columns = FileColumns.of(stored, paths, files.get(0), context);
    List<Expr.Column> outputs =
        columns.all().stream().map(field -> Expr.Column.fresh(field.name(), field.type())).toList();
    long rows =
        1
            + files.stream().mapToLong(FileInfo::size).sum()
                / (BYTES_PER_VALUE * Math.max(1L, outputs.size()));
    return new Plan.External(
        name + "(" + ValueText.abbreviate(location) + ")",
        outputs,
        rows,
        (wanted, running) ->
            new FileRows(
                files,
                columns,
                wanted.stream().map(column -> columns.all().get(outputs.indexOf(column))).toList(),
                running));
  }

  private static List<String> locations(String name, List<Expr.Literal> positional) {
    Object where = positional.size() == 1 ? positional.get(0).value() : null;
    List<?> paths = where instanceof List<?> several ? several : Collections.singletonList(where);
    if (paths.isEmpty() || !paths.stream().allMatch(Bytes.class::isInstance)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s takes a path, or a list of paths, and then named options, as in %1$s('path', name => value).",
          name);
    }
    return paths.stream().map(String::valueOf).toList();
  }
}
