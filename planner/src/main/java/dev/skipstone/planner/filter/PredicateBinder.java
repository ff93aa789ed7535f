package dev.skipstone.planner.filter;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.Numbers;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.expr.function.Comparison;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.Casts;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Interval;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.Predicate.Nullness;
import dev.skipstone.planner.predicate.Predicate.Opaque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a filter into the predicate that passes exactly the same rows. */
public final class PredicateBinder {
  private final Map<Column, ColumnPath> paths;
  private final Context context;

  public PredicateBinder(Map<Column, ColumnPath> paths, Context context) {
    this.paths = paths;
    this.context = context;
  }

  public Predicate bind(Expr filter) {
    return bind(filter, new Goal(true, false));
  }

  /**
   * The outcomes of a three-valued test that let a row pass. NOT swaps the value; IS NOT TRUE and
   * COALESCE admit null. Carrying this down is what removes negation from the predicate.
   */
  private record Goal(boolean value, boolean orNull) {
    Goal negated() {
      return new Goal(!value, orNull);
    }

    boolean admits(@Nullable Object outcome) {
      return outcome == null ? orNull : outcome.equals(1L) == value;
    }

    ValueSet members(ValueSet whereTrue) {
      return value ? whereTrue : whereTrue.complement();
    }
  }

  private Predicate bind(Expr test, Goal goal) {
    Predicate understood = understand(test, goal);
    return understood != null ? understood : opaque(test, goal, Predicate.always());
  }

  private @Nullable Predicate understand(Expr test, Goal goal) {
    if (test instanceof Literal literal) {
      return constant(goal.admits(literal.value()));
    }
    if (test instanceof Expr.InSet in) {
      return within(test, goal, in.operand(), goal.members(in.values()), goal.orNull());
    }
    if (!(test instanceof Call call)) {
      return within(test, goal, test, goal.members(ValueSet.atLeast(1L)), goal.orNull());
    }
    List<Expr> operands = call.children();
    return switch (call.function()) {
      case Call.AND, Call.OR -> {
        List<Expr> tests =
            call.is(Call.AND) && goal.equals(new Goal(true, false))
                ? CalendarParts.withRanges(operands, context)
                : operands;
        List<Predicate> parts = tests.stream().map(operand -> bind(operand, goal)).toList();
        yield call.is(Call.AND) == goal.value() ? Predicate.and(parts) : Predicate.or(parts);
      }
      case Call.NOT -> bind(operands.get(0), goal.negated());
      case Call.IS_NULL -> {
        ColumnPath column = pathOf(operands.get(0));
        yield column == null ? null : new Nullness(column, goal.value());
      }
      case Call.COALESCE ->
          operands.size() == 2 && operands.get(1) instanceof Literal fallback
              ? bind(operands.get(0), new Goal(goal.value(), goal.admits(fallback.value())))
              : null;
      default -> {
        Comparison kind = Comparison.of(call);
        yield kind == null ? pattern(call, goal) : comparison(call, kind, goal);
      }
    };
  }

  /**
   * A list of true conditions is not empty, as in {@code length(which(a, b)) > 0}. That stays one
   * test of rows, but rules out the zones that {@code a OR b} would.
   */
  private @Nullable Predicate anyCondition(Call call, Goal goal) {
    Expr length = call.children().get(0);
    return goal.value()
            && Comparison.GREATER.appliesTo(call)
            && call.children().get(1) instanceof Literal zero
            && Long.valueOf(0).equals(zero.value())
            && Property.COUNTS_ELEMENTS.appliesTo(length)
            && Property.LISTS_TRUE_ARGUMENTS.appliesTo(length.children().get(0))
        ? opaque(call, goal, withoutOpaque(bind(Expr.or(length.children().get(0).children()))))
        : null;
  }

  /**
   * Replaces each opaque test by what it implies: thousands are too many to run on dictionaries.
   */
  private static Predicate withoutOpaque(Predicate predicate) {
    if (predicate instanceof Predicate.ColumnTest) {
      return predicate;
    }
    List<Predicate> parts =
        predicate.operands().stream().map(PredicateBinder::withoutOpaque).toList();
    return predicate instanceof Predicate.Or ? Predicate.or(parts) : Predicate.and(parts);
  }

  private @Nullable Predicate comparison(Call call, Comparison written, Goal goal) {
    Predicate any = anyCondition(call, goal);
    if (any != null) {
      return any;
    }
    boolean flipped = call.children().get(0) instanceof Literal;
    Comparison kind = flipped ? written.mirrored() : written;
    Expr operand = call.children().get(flipped ? 1 : 0);
    if (!(call.children().get(flipped ? 0 : 1) instanceof Literal literal)) {
      return null;
    }
    if (literal.value() instanceof Interval span && goal.value() && kind.isOrdering()) {
      Implication moment = Implication.ofElapsed(operand, kind.passes(-1), span, context);
      return moment == null
          ? null
          : opaque(call, goal, implied(moment.argument(), moment.values(), goal.orNull()));
    }
    if (!hasValueSets(operand.type())) {
      return null;
    }
    Object value = literal.value();
    if (kind == Comparison.NOT_DISTINCT) {
      if (value != null && operand.type() == DataType.Primitive.BOOLEAN) {
        return bind(operand, new Goal(value.equals(1L) == goal.value(), !goal.value()));
      }
      ValueSet same = value == null ? ValueSet.NONE : ValueSet.of(List.of(value));
      return within(call, goal, operand, goal.members(same), (value == null) == goal.value());
    }
    if (value == null) {
      return constant(goal.orNull());
    }
    return within(call, goal, operand, goal.members(kind.valuesThatPass(value)), goal.orNull());
  }

  private @Nullable Predicate pattern(Call call, Goal goal) {
    TextPrefix prefix = TextPrefix.of(call);
    ColumnPath column = prefix == null ? null : pathOf(call.children().get(0));
    if (prefix == null) {
      return null;
    }
    if (column == null) {
      return goal.value()
          ? opaque(call, goal, implied(call.children().get(0), prefix.values(), goal.orNull()))
          : null;
    }
    if (prefix.decides()) {
      return Predicate.within(column, goal.members(prefix.values()), goal.orNull());
    }
    return goal.value() && !prefix.values().isAll()
        ? opaque(call, goal, Predicate.within(column, prefix.values(), goal.orNull()))
        : null;
  }

  /** The predicate for {@code test}, which meets its goal just when the operand is in the set. */
  private @Nullable Predicate within(
      Expr test, Goal goal, Expr operand, ValueSet values, boolean orNull) {
    ColumnPath column = pathOf(operand);
    if (column != null) {
      return Predicate.within(column, values, orNull);
    }
    if (!(operand instanceof Call call)) {
      return null;
    }
    List<Expr> arguments = call.children();
    if (call.is(Call.COALESCE)
        && arguments.size() == 2
        && arguments.get(1) instanceof Literal fallback) {
      Object value = fallback.value();
      return within(
          test, goal, arguments.get(0), values, value == null ? orNull : values.contains(value));
    }
    Expr source = Implication.orderKeepingSource(call, context);
    ColumnPath sourceColumn = pathOf(source);
    Preimage preimage = sourceColumn == null ? null : Preimage.of(call, source, values, context);
    if (sourceColumn == null || preimage == null) {
      return opaque(test, goal, implied(call, values, orNull));
    }
    Predicate doubtful =
        Predicate.and(
            List.of(
                Predicate.within(
                    sourceColumn, withNullResults(preimage.doubtful(), source, orNull), false),
                opaque(test, goal, Predicate.always())));
    return Predicate.or(
        List.of(Predicate.within(sourceColumn, preimage.certain(), orNull), doubtful));
  }

  /** A predicate that passes at least the rows whose operand is in the set. */
  private Predicate implied(Expr operand, ValueSet values, boolean orNull) {
    ColumnPath column = pathOf(operand);
    if (column != null) {
      return Predicate.within(column, values, orNull);
    }
    Implication below =
        operand instanceof Call call && !values.isAll()
            ? Implication.of(call, values, context)
            : null;
    return below == null
        ? Predicate.always()
        : implied(
            below.argument(), withNullResults(below.values(), below.argument(), orNull), orNull);
  }

  /** If null results pass, infinite timestamps may too: their year and other parts are null. */
  private static ValueSet withNullResults(ValueSet values, Expr argument, boolean orNull) {
    if (!orNull || !Casts.isMoment(argument.type())) {
      return values;
    }
    long infinity = Numbers.max(argument.type());
    return values.union(ValueSet.of(List.<Object>of(-infinity, infinity)));
  }

  private Predicate opaque(Expr test, Goal goal, Predicate implied) {
    Expr wanted = goal.value() ? test : Call.test(Call.NOT, List.of(test));
    Expr passes = goal.orNull() ? Call.test(Call.COALESCE, List.of(wanted, Literal.TRUE)) : wanted;
    Map<Column, ColumnPath> inputs = new LinkedHashMap<>();
    passes.columns().forEach(column -> inputs.put(column, requireNonNull(paths.get(column))));
    Predicate hints =
        goal.value() && !goal.orNull()
            ? new IndexHints(new Origins(paths::get)).of(test)
            : Predicate.always();
    return new Opaque(passes, inputs, Predicate.and(List.of(implied, hints)));
  }

  @Nullable ColumnPath pathOf(Expr expression) {
    if (expression instanceof Expr.Part part) {
      ColumnPath whole = pathOf(part.whole());
      return whole == null ? null : part.within(whole);
    }
    return expression instanceof Column column ? paths.get(column) : null;
  }

  static boolean hasValueSets(DataType type) {
    return !type.isNested()
        && type != DataType.Primitive.INTERVAL
        && type != DataType.Primitive.VARIANT;
  }

  private static Predicate constant(boolean passes) {
    return passes ? Predicate.always() : Predicate.never();
  }
}
