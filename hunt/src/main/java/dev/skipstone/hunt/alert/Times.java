package dev.skipstone.hunt.alert;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Timestamps;
import dev.skipstone.engine.Execution;
import dev.skipstone.engine.plan.AggregateCall;
import dev.skipstone.engine.plan.Exprs;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.sigma.detect.EventTable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The first and last time of some events, in microseconds.
 *
 * @param areOfAll whether each of the events has a finite time
 */
record Times(long first, long last, boolean areOfAll) {
  /** Null if no event has a time. */
  static @Nullable Times of(EventTable events, Context context) {
    Expr given = events.time();
    if (given == null) {
      return null;
    }
    Expr.Column time = Expr.Column.fresh("time", Primitive.TIMESTAMPTZ);
    List<AggregateCall> calls =
        List.of(
            call("min", List.of(time), Exprs.copyOf(time)),
            call("max", List.of(time), Exprs.copyOf(time)),
            call("count", List.of(time), Expr.Column.fresh("timed", Primitive.BIGINT)),
            call("count", List.of(), Expr.Column.fresh("all", Primitive.BIGINT)));
    Plan timed = new Plan.Project(events.where(Expr.Literal.TRUE), Map.of(time, given));
    List<@Nullable Object> row =
        requireNonNull(Execution.firstRow(new Plan.Aggregate(timed, List.of(), calls), context));
    return row.get(0) instanceof Long first && row.get(1) instanceof Long last
        ? new Times(
            first,
            last,
            requireNonNull(row.get(2)).equals(row.get(3))
                && !Timestamps.isInfinite(first)
                && !Timestamps.isInfinite(last))
        : null;
  }

  private static AggregateCall call(String name, List<Expr> arguments, Expr.Column output) {
    return new AggregateCall(name, arguments, false, null, List.of(), output);
  }

  /** The events within these times, or up to a margin before or after. */
  EventTable around(long margin, EventTable events) {
    return events.between(
        LongMath.saturatedSubtract(first, margin),
        LongMath.saturatedAdd(LongMath.saturatedAdd(last, margin), 1));
  }
}
