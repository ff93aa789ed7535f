package dev.skipstone.sql.bind;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.expr.Expr.Column;
import dev.skipstone.scan.function.Functions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * JSON is held as text. This remembers which columns hold it, alone or in a list, so that it stays
 * JSON when it has passed through a subquery, an aggregate or UNNEST.
 */
final class JsonValues {
  private static final Set<String> PASSING =
      Set.of(
          "list",
          "collect_list",
          "collect_set",
          "any_value",
          "first",
          "last",
          "arg_min",
          "arg_max",
          "min",
          "max");

  private final Set<Column> columns = new HashSet<>();

  boolean holds(Expr value) {
    if (value instanceof Expr.Call call) {
      return Functions.isJson(call)
          || call.function().equals("json_extract")
          || (call.function().equals("list_extract") && holds(call.children().get(0)));
    }
    return value instanceof Column column && columns.contains(column);
  }

  /** Notes that a column takes its values from an expression. */
  void follow(Expr source, Column column) {
    if (holds(source)) {
      columns.add(column);
    }
  }

  void follow(Call aggregate, Column output) {
    if (PASSING.contains(aggregate.function())) {
      follow(aggregate.arguments().get(0), output);
    }
  }

  /** The value in a form in which functions and casts can tell that it is JSON, if it is. */
  Expr reveal(Expr value, Environment environment) {
    if (value instanceof Expr.Call call && Set.of("row", "list_value").contains(call.function())) {
      return revealMembers(call, environment);
    }
    if (!holds(value) || Functions.isJson(value)) {
      return value;
    }
    if (value.type() == DataType.Primitive.VARCHAR) {
      return environment.call("json_extract", value, Literals.text("$"));
    }
    if (!value.type().equals(new DataType.ListOf(DataType.Primitive.VARCHAR))) {
      return value;
    }
    Column element = Column.fresh("element", DataType.Primitive.VARCHAR);
    Expr elements =
        environment.call(
            "list_transform",
            value,
            new Expr.Lambda(
                List.of(element),
                environment.call(Expr.Call.COALESCE, element, Literals.text("null"))));
    Expr joined = environment.call("array_to_string", elements, Literals.text(","));
    return environment.call(
        "json",
        environment.call(
            "||", environment.call("||", Literals.text("["), joined), Literals.text("]")));
  }

  private Expr revealMembers(Expr.Call constructor, Environment environment) {
    List<Expr> members =
        constructor.children().stream().map(member -> reveal(member, environment)).toList();
    if (members.stream().noneMatch(Functions::isJson)) {
      return constructor;
    }
    if (constructor.type() instanceof DataType.ListOf) {
      return environment.call("json_array", members);
    }
    List<Expr> arguments = new ArrayList<>();
    for (Field field : constructor.type().children()) {
      arguments.addAll(List.of(Literals.text(field.name()), members.get(arguments.size() / 2)));
    }
    return environment.call("json_object", arguments);
  }
}
