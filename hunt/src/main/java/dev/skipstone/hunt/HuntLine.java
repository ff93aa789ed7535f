package dev.skipstone.hunt;

import dev.skipstone.core.text.SqlQuotes;
import dev.skipstone.core.value.JavaValues;
import dev.skipstone.expr.Expr;
import dev.skipstone.hunt.alert.AlertRows;
import dev.skipstone.hunt.alert.Target;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.sigma.HuntOptions;
import dev.skipstone.sigma.rule.Timespan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.ParseException;

/** What a hunt's command line asks for. */
final class HuntLine {
  /** A name between dots, or in double quotes if it has dots of its own. */
  private static final Pattern PATH_STEP = Pattern.compile("\"([^\"]+)\"|[^.]+");

  private static final List<String> OF_RULE =
      List.of("rule_id", "title", "level", "author", "tags", "time", "group_key", "measure");
  private static final List<String> OF_INDICATOR =
      List.of("table", "indicator", "kind", "field", "time");
  private static final List<String> REMARKS =
      List.of("alert_id", "description", "falsepositives", "references");

  private final CommandLine line;

  /** The arguments of the table functions: a text, or a list of them. */
  private final Map<String, Object> arguments = new LinkedHashMap<>();

  HuntLine(CommandLine line) throws ParseException {
    this.line = line;
    if (!line.getArgList().isEmpty()) {
      throw new ParseException("Unexpected argument " + line.getArgList().get(0));
    }
    if (!(has("rules") || has("indicators")) || has("table") == has("all-tables")) {
      throw new ParseException(
          "A hunt needs --rules or --indicators, and either --table or --all-tables");
    }
    if (has("follow") && !has("alerts")) {
      throw new ParseException("--follow needs --alerts, where it records how far it has got");
    }
    if (has("show-sql") && (has("alerts") || has("report"))) {
      throw new ParseException(
          "--show-sql runs nothing, so it cannot go with --alerts or --report");
    }
    for (String option : List.of("rules", "indicators", "mapping", "table", "alerts")) {
      if (has("report")
          && has(option)
          && List.of(line.getOptionValues(option)).contains(get("report"))) {
        throw new ParseException(
            "--report would replace " + get("report") + ", which --" + option + " names");
      }
    }
    for (String option : List.of("mapping", "level", "show-sql")) {
      if (has(option) && !has("rules")) {
        throw new ParseException("--" + option + " needs --rules");
      }
    }
    if (has("alerts") && has("until") && Timespan.parse(get("until")).isPresent()) {
      throw new ParseException(
          "With --alerts, --until takes a timestamp: no later run would go back to the events that a time ago leaves out");
    }
    if (has("columns")
        && !Stream.of(get("columns").split(",", -1))
            .allMatch(path -> PATH_STEP.matcher(path.strip()).find())) {
      throw new ParseException("--columns takes fields between commas, such as Computer,User");
    }
    for (String name : Target.OPTIONS) {
      String option = name.replace('_', '-');
      boolean isList = name.equals("rules") || name.equals("indicators");
      if (has(option)) {
        arguments.put(
            name, isList ? List.of(line.getOptionValues(option)) : line.getOptionValue(option));
      }
    }
  }

  boolean has(String option) {
    return line.hasOption(option);
  }

  String get(String option) {
    return line.getOptionValue(option);
  }

  List<String> tables() {
    return has("table") ? List.of(line.getOptionValues("table")) : List.of();
  }

  Map<String, Expr.Literal> arguments() {
    Map<String, Expr.Literal> named = new LinkedHashMap<>();
    arguments.forEach(
        (name, value) -> {
          DataType type =
              value instanceof List ? new DataType.ListOf(Primitive.VARCHAR) : Primitive.VARCHAR;
          named.put(name, new Expr.Literal(JavaValues.toEngine(value, type), type));
        });
    return named;
  }

  /** A call of a table function, with those of the arguments that it takes. */
  String call(String function, List<String> tables, List<String> taken) {
    StringBuilder call = new StringBuilder(function).append('(').append(literal(tables));
    arguments.forEach(
        (name, value) ->
            call.append(
                taken.contains(name) ? ", " + SqlQuotes.name(name) + " => " + literal(value) : ""));
    return call.append(')').toString();
  }

  private static String literal(Object value) {
    return value instanceof List<?> items
        ? items.stream().map(HuntLine::literal).collect(Collectors.joining(", ", "[", "]"))
        : SqlQuotes.text(value.toString());
  }

  /**
   * A query whose first {@code ownColumns} are no fields of the event, which may have any names.
   */
  record Select(String sql, int ownColumns) {}

  /** The query of the matches in some tables, whose events keep their own type where they can. */
  Select query(List<String> tables, boolean isForPeople) {
    if (has("report") || (has("rules") && (has("indicators") || tables.size() > 1))) {
      return queryOfAlerts(call("hunt_scan", tables, Target.OPTIONS), isForPeople, tables.size());
    }
    if (!has("rules")) {
      List<String> shown =
          isForPeople ? List.of("indicator", "kind", "time", "field", "table") : OF_INDICATOR;
      List<String> own =
          isForPeople && tables.size() == 1 ? shown.subList(0, shown.size() - 1) : shown;
      return select(
          names(own), List.of(), call("indicator_scan", tables, Target.OPTIONS), isForPeople);
    }
    String scan = call("sigma_scan", tables, HuntOptions.OF_RULES);
    // A narrow terminal leaves out the last columns, and a match must always show its author.
    return isForPeople
        ? select(
            List.of("coalesce(title, rule_id) AS title", "author", "level", "\"time\""),
            List.of(),
            scan,
            true)
        : select(names(OF_RULE), names(REMARKS), scan, false);
  }

  /** The query of rows in the shape of alerts. */
  Select queryOfAlerts(String source, boolean isForPeople, int tableCount) {
    if (!isForPeople) {
      // A report needs the whole event.
      List<String> all =
          names(
              AlertRows.COLUMNS.stream()
                  .map(Field::name)
                  .filter(name -> !name.equals("event") || (has("report") && has("columns")))
                  .toList());
      return select(all, List.of(), source, false);
    }
    List<String> shown = new ArrayList<>(List.of("coalesce(title, rule_id, indicator) AS title"));
    shown.addAll(has("rules") ? List.of("author", "level") : List.of());
    shown.addAll(names(List.of("time", "host")));
    shown.addAll(has("indicators") ? List.of("kind", "field") : List.of());
    shown.addAll(tableCount > 1 ? names(List.of("table")) : List.of());
    return select(shown, List.of(), source, true);
  }

  private Select select(List<String> before, List<String> after, String source, boolean isOrdered) {
    List<String> shown = new ArrayList<>(before);
    shown.addAll(
        has("columns")
            ? Stream.of(get("columns").split(",")).map(HuntLine::field).toList()
            : List.of("event"));
    shown.addAll(after);
    return new Select(
        "SELECT "
            + String.join(", ", shown)
            + " FROM "
            + source
            + (isOrdered
                ? " ORDER BY " + (before.indexOf(SqlQuotes.name("time")) + 1) + ", 1"
                : ""),
        before.size());
  }

  private static String field(String path) {
    List<String> names =
        PATH_STEP
            .matcher(path.strip())
            .results()
            .map(step -> step.group(step.group(1) == null ? 0 : 1))
            .toList();
    return "event."
        + String.join(".", names(names))
        + " AS "
        + SqlQuotes.name(String.join(".", names));
  }

  private static List<String> names(List<String> names) {
    return names.stream().map(SqlQuotes::name).toList();
  }
}
