package dev.skipstone.sigma.compile;

import dev.skipstone.io.Context;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.expr.Expr.Call;
import dev.skipstone.planner.expr.Expr.Literal;
import dev.skipstone.scan.function.Arguments;
import dev.skipstone.scan.function.Functions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Makes expressions, with the two-valued logic of Sigma: null counts as false. */
record Build(Context context) {
  Expr call(String function, Expr... arguments) {
    return Functions.call(function, List.of(arguments), context);
  }

  Expr tryCast(Expr value, DataType type) {
    return Functions.cast(value, type, true, context);
  }

  Expr asText(Expr value) {
    return tryCast(value, DataType.Primitive.VARCHAR);
  }

  Expr in(Expr value, List<Expr> candidates) {
    return candidates.size() == 1
        ? call(Call.EQUAL, value, candidates.get(0))
        : Functions.in(value, candidates, context);
  }

  static Literal text(String text) {
    return Arguments.literal(text);
  }

  static Literal number(long number) {
    return new Literal(number, DataType.Primitive.BIGINT);
  }

  static Literal number(double number) {
    return new Literal(number, DataType.Primitive.DOUBLE);
  }

  static Expr lower(Expr text) {
    return new Call("lower", List.of(text), DataType.Primitive.VARCHAR);
  }

  static Expr test(String function, Expr... operands) {
    return Call.test(function, List.of(operands));
  }

  static Expr all(List<Expr> operands) {
    return operands.contains(Literal.FALSE) ? Literal.FALSE : Expr.and(operands);
  }

  static Expr any(List<Expr> operands) {
    Set<Expr> flat = new LinkedHashSet<>();
    for (Expr operand : operands) {
      flat.addAll(
          operand instanceof Call call && call.function().equals(Call.OR)
              ? call.children()
              : List.of(operand));
    }
    flat.remove(Literal.FALSE);
    return flat.contains(Literal.TRUE) ? Literal.TRUE : Expr.or(List.copyOf(flat));
  }

  /** True where the test is false or null. */
  static Expr not(Expr test) {
    if (test instanceof Literal) {
      return test.equals(Literal.TRUE) ? Literal.FALSE : Literal.TRUE;
    }
    if (test instanceof Call call
        && call.function().equals(Call.NOT)
        && call.children().get(0) instanceof Call inner
        && inner.function().equals(Call.IS_NULL)) {
      return inner;
    }
    return test(Call.NOT, test(Call.COALESCE, test, Literal.FALSE));
  }

  static Expr isPresent(Expr value) {
    return test(Call.NOT, test(Call.IS_NULL, value));
  }
}
