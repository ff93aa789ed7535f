package dev.skipstone.scan.function;

import dev.skipstone.io.Context;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.expr.Expr;
import java.util.List;

/** Binds calls of scalar functions. */
public final class Functions {
  private Functions() {}

  /**
   * Resolves a function or operator ({@code +}, {@code ||}, {@code =}, {@code case}) by any of its
   * names, casts the arguments as DuckDB would, and folds the call if they are all constant.
   */
  public static Expr call(String name, List<Expr> arguments, Context context) {
    throw new UnsupportedOperationException();
  }

  /** The expression as another type, folded if it is constant. */
  public static Expr cast(Expr value, DataType type, boolean nullOnFailure, Context context) {
    throw new UnsupportedOperationException();
  }

  /** {@code value IN (candidates)}; the constants among them become one {@link Expr.InSet}. */
  public static Expr in(Expr value, List<Expr> candidates, Context context) {
    throw new UnsupportedOperationException();
  }

  /** The type that all the expressions can take, as for a UNION or VALUES column. */
  public static DataType commonType(List<Expr> expressions) {
    throw new UnsupportedOperationException();
  }

  /**
   * Whether the call never decreases as its one non-constant argument grows, and is null only if
   * that argument is. Filters prune through such calls.
   */
  public static boolean keepsOrder(Expr.Call call, Context context) {
    throw new UnsupportedOperationException();
  }

  /** Whether two evaluations on one row may differ, as with {@code random()}. */
  public static boolean isVolatile(Expr expression) {
    throw new UnsupportedOperationException();
  }

  /** Whether some row could make the expression an error, so that it must not run too early. */
  public static boolean canFail(Expr expression) {
    throw new UnsupportedOperationException();
  }

  /** Whether a scalar function has this name. */
  public static boolean exists(String name) {
    throw new UnsupportedOperationException();
  }

  /** Whether the function takes a lambda, which tells {@code x -> y} from the JSON operator. */
  public static boolean takesLambda(String name) {
    throw new UnsupportedOperationException();
  }

  /** The types of the parameters of a lambda that follows these arguments. */
  public static List<DataType> lambdaParameters(String name, List<Expr> before, int count) {
    throw new UnsupportedOperationException();
  }

  /** Every scalar function and operator. */
  public static List<FunctionDoc> list() {
    throw new UnsupportedOperationException();
  }
}
