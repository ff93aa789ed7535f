package dev.skipstone.scan.aggregate;

import dev.skipstone.io.Context;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.expr.Expr;
import java.util.List;
import java.util.Set;

/** Binds calls of aggregate functions. */
public final class Aggregates {
  /** A resolved call: the canonical name, the cast arguments and the type of the result. */
  public record Bound(String function, List<Expr> arguments, DataType type) {}

  private Aggregates() {}

  /** Whether an aggregate has this name, in any case. */
  public static boolean isAggregate(String name) {
    throw new UnsupportedOperationException();
  }

  /** Every name, for suggestions and completion. */
  public static Set<String> names() {
    throw new UnsupportedOperationException();
  }

  /** Resolves a call. Arguments that come back as literals stay literals in the plan. */
  public static Bound resolve(String name, List<Expr> arguments, Context context) {
    throw new UnsupportedOperationException();
  }
}
