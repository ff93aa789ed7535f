package dev.skipstone.sigma.detect;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.io.type.DataType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Makes expressions, with the two-valued logic of Sigma: null counts as false. */
public record SigmaExprs(Context context) {
  public Expr call(String function, Expr... arguments) {
    return call(function, List.of(arguments));
  }

  public Expr call(String function, List<Expr> arguments) {
    return Functions.call(function, arguments, context);
  }

  public Expr choose(Expr condition, Expr value, Expr otherwise) {
    return call(Call.CASE, condition, value, otherwise);
  }

  public Expr tryCast(Expr value, DataType type) {
    return Functions.cast(value, type, true, context);
  }

  public Expr asText(Expr value) {
    return tryCast(value, DataType.Primitive.VARCHAR);
  }

  public Expr in(Expr value, List<Expr> candidates) {
    return candidates.size() == 1
        ? call(Call.EQUAL, value, candidates.get(0))
        : Functions.in(value, candidates, context);
  }

  public static Literal text(String text) {
    return CallArguments.literal(text);
  }

  public static Literal number(long number) {
    return new Literal(number, DataType.Primitive.BIGINT);
  }

  public static Literal number(double number) {
    return new Literal(number, DataType.Primitive.DOUBLE);
  }

  public static Expr lower(Expr text) {
    return new Call("lower", List.of(text), DataType.Primitive.VARCHAR);
  }

  public static Expr test(String function, Expr... operands) {
    return Call.test(function, List.of(operands));
  }

  public static Expr all(List<Expr> operands) {
    return operands.contains(Literal.FALSE) ? Literal.FALSE : Expr.and(operands);
  }

  public static Expr any(List<Expr> operands) {
    Set<Expr> flat = new LinkedHashSet<>();
    for (Expr operand : operands) {
      flat.addAll(
          operand instanceof Call call && call.is(Call.OR) ? call.children() : List.of(operand));
    }
    flat.remove(Literal.FALSE);
    return flat.contains(Literal.TRUE) ? Literal.TRUE : Expr.or(List.copyOf(flat));
  }

  /** True where the test is false or null. */
  public static Expr not(Expr test) {
    if (test instanceof Literal) {
      return test.equals(Literal.TRUE) ? Literal.FALSE : Literal.TRUE;
    }
    if (test instanceof Call call
        && call.is(Call.NOT)
        && call.children().get(0) instanceof Call inner
        && inner.is(Call.IS_NULL)) {
      return inner;
    }
    return test(Call.NOT, test(Call.COALESCE, test, Literal.FALSE));
  }

  /** The positions, from 1, of the conditions that hold. */
  public static Expr which(List<Expr> conditions) {
    return new Call("which", conditions, new DataType.ListOf(DataType.Primitive.BIGINT));
  }

  public static Expr isNotEmpty(Expr list) {
    return test(">", new Call("length", List.of(list), DataType.Primitive.BIGINT), number(0));
  }

  public static Expr isPresent(Expr value) {
    return test(Call.NOT, test(Call.IS_NULL, value));
  }
}
