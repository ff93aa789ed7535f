package dev.skipstone.sql.bind;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.planner.expr.Expr;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;

/** Works out parameters' types from their places, while a query is bound with nulls for them. */
final class ParameterGuesses {
  private final List<Expr.Literal> placeholders;
  private final IdentityHashMap<Expr, DataType> guesses = new IdentityHashMap<>();

  ParameterGuesses(int count) {
    placeholders =
        Stream.generate(() -> new Expr.Literal(null, Primitive.NULL)).limit(count).toList();
  }

  List<Expr.Literal> placeholders() {
    return placeholders;
  }

  void meet(List<Expr> operands) {
    operands.stream()
        .map(Expr::type)
        .filter(type -> type != Primitive.NULL)
        .findFirst()
        .ifPresent(type -> operands.forEach(operand -> expect(operand, type)));
  }

  void expect(Expr value, DataType type) {
    if (type != Primitive.NULL) {
      guesses.putIfAbsent(value, type);
    }
  }

  /** Text fits wherever a literal does. */
  List<DataType> types() {
    return placeholders.stream()
        .map(placeholder -> guesses.getOrDefault(placeholder, Primitive.VARCHAR))
        .toList();
  }
}
