package dev.skipstone.scan.window;

import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.scan.function.Functions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The functions that exist only over a window. Every aggregate can be used over one too. */
public enum WindowFunction {
  ROW_NUMBER(0, 0, "row_number()"),
  RANK(0, 0, "rank()"),
  DENSE_RANK(0, 0, "dense_rank()"),
  PERCENT_RANK(0, 0, "percent_rank()"),
  CUME_DIST(0, 0, "cume_dist()"),
  NTILE(1, 1, "ntile(buckets)"),
  LAG(1, 3, "lag(value [, offset [, default]])"),
  LEAD(1, 3, "lead(value [, offset [, default]])"),
  FIRST_VALUE(1, 1, "first_value(value)"),
  LAST_VALUE(1, 1, "last_value(value)"),
  NTH_VALUE(2, 2, "nth_value(value, n)");

  /** A call with its arguments cast. The function is the name for {@link AggregateCall}. */
  public record Resolved(String function, List<Expr> arguments, DataType type) {}

  private final int fewestArguments;
  private final int mostArguments;
  private final String usage;

  WindowFunction(int fewestArguments, int mostArguments, String usage) {
    this.fewestArguments = fewestArguments;
    this.mostArguments = mostArguments;
    this.usage = usage;
  }

  /** The function of this name in any case, or null if there is none. */
  public static @Nullable WindowFunction named(String name) {
    for (WindowFunction function : values()) {
      if (function.name().equalsIgnoreCase(name)) {
        return function;
      }
    }
    return name.equalsIgnoreCase("rank_dense") ? DENSE_RANK : null;
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** How a call is written. */
  public String usage() {
    return usage;
  }

  /** Checks and casts the arguments of a call. */
  public Resolved resolve(List<Expr> arguments, Context context) {
    if (arguments.size() < fewestArguments || arguments.size() > mostArguments) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "%s cannot take %d arguments. Write %s.", sqlName(), arguments.size(), usage);
    }
    DataType type =
        switch (this) {
          case ROW_NUMBER, RANK, DENSE_RANK, NTILE -> Primitive.BIGINT;
          case PERCENT_RANK, CUME_DIST -> Primitive.DOUBLE;
          case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> arguments.get(0).type();
        };
    List<Expr> cast = new ArrayList<>();
    for (Expr argument : arguments) {
      cast.add(
          Functions.cast(argument, cast.size() == 1 ? Primitive.BIGINT : type, false, context));
    }
    return new Resolved(sqlName(), List.copyOf(cast), type);
  }
}
