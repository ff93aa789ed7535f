package dev.skipstone.engine.group;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.core.vector.MappedSource;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.engine.operator.BlockingSource;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.engine.operator.LazyColumns;
import dev.skipstone.engine.plan.Exprs;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.table.FileIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Groups by numbers in place of the strings that a join takes from a small table. Each such string
 * is then hashed and copied once, however many rows, groups and grouping sets it is in.
 */
public final class CodedKeys {
  private static final long MOST_ROWS = 1 << 18;

  /**
   * The strings cannot spill, so their table's files must be this many times smaller than memory.
   */
  private static final int MEMORY_PER_STORED_BYTE = 64;

  private final Plan.Aggregate aggregate;
  private final List<Column> strings;
  private final List<StringCodes> codes;

  private CodedKeys(Plan.Aggregate aggregate, List<Column> strings, Context context) {
    this.aggregate = aggregate;
    this.strings = strings;
    this.codes = strings.stream().map(key -> new StringCodes(context)).toList();
  }

  /** Null if no key would gain. */
  public static @Nullable CodedKeys of(Plan.Aggregate aggregate, Context context) {
    Set<@Nullable Plan> origins = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Column> strings = new ArrayList<>();
    for (Column key : aggregate.keys()) {
      Plan build = buildSideOf(key, aggregate.input(), context);
      origins.add(build);
      if (build != null && key.type() == DataType.Primitive.VARCHAR && isSmall(build, context)) {
        strings.add(key);
      }
    }
    // Keys that all come from one row are found by that row's number already.
    return strings.isEmpty() || origins.size() == 1
        ? null
        : new CodedKeys(aggregate, strings, context);
  }

  /** The side of a join whose rows in memory are the column's dictionary, or null. */
  private static @Nullable Plan buildSideOf(@Nullable Expr value, Plan plan, Context context) {
    if (!(value instanceof Column column)) {
      return null;
    }
    if (plan instanceof Plan.Project project) {
      return buildSideOf(project.expressions().get(column), project.input(), context);
    }
    if (plan instanceof Plan.Expand expand) {
      return buildSideOf(sourceOf(column, expand), expand.input(), context);
    }
    if (plan instanceof Plan.Union union
        && union.inputs().stream().skip(1).allMatch(input -> isSmall(input, context))) {
      Plan first = union.inputs().get(0);
      return buildSideOf(first.outputs().get(union.outputs().indexOf(column)), first, context);
    }
    if (plan instanceof Plan.Join join) {
      boolean isLeft = join.left().outputs().contains(column);
      Plan side = isLeft ? join.left() : join.right();
      return !side.outputs().contains(column)
          ? null
          : isLeft == join.buildsLeft() ? side : buildSideOf(column, side, context);
    }
    return plan instanceof Plan.Filter filter ? buildSideOf(column, filter.input(), context) : null;
  }

  /** What an output is in every grouping set that does not leave it null, if that is one thing. */
  private static @Nullable Expr sourceOf(Column output, Plan.Expand expand) {
    int position = expand.outputs().indexOf(output);
    List<Expr> values =
        expand.projections().stream()
            .map(set -> set.get(position))
            .filter(value -> !(value instanceof Expr.Literal literal && literal.value() == null))
            .distinct()
            .toList();
    return values.size() == 1 ? values.get(0) : null;
  }

  private static boolean isSmall(Plan plan, Context context) {
    if (!(plan instanceof Plan.Scan scan)) {
      return (plan instanceof Plan.Project
              || plan instanceof Plan.Filter
              || plan instanceof Plan.Join
              || plan instanceof Plan.Values)
          && plan.inputs().stream().allMatch(input -> isSmall(input, context));
    }
    FileIndex files = scan.table().files();
    long rowsLeft = MOST_ROWS;
    long bytesLeft = context.memory().share() / MEMORY_PER_STORED_BYTE;
    for (int file = 0; file < files.count() && rowsLeft >= 0 && bytesLeft >= 0; file++) {
      long live = files.liveRows(file);
      rowsLeft -= live == Bounds.UNKNOWN ? files.sizeOf(file) / Integer.BYTES : live;
      bytesLeft -= files.sizeOf(file);
    }
    return rowsLeft >= 0 && bytesLeft >= 0;
  }

  /** The aggregate's rows, given how to run any plan. */
  public BatchSource open(Function<Plan, BatchSource> operators) {
    Plan input = withCodes(aggregate.input(), strings, operators);
    List<Column> keys = new ArrayList<>(aggregate.keys());
    for (int i = 0; i < strings.size(); i++) {
      keys.set(keys.indexOf(strings.get(i)), codeColumns(input).get(i));
    }
    BatchSource groups = operators.apply(new Plan.Aggregate(input, keys, aggregate.calls()));
    return new BlockingSource() {
      @Override
      protected BatchSource prepare() {
        return new MappedSource(groups, () -> CodedKeys.this::decode);
      }

      @Override
      protected void release() {
        codes.forEach(StringCodes::close);
      }
    };
  }

  /** The plan's outputs, and then the codes of some. They are made below any grouping sets. */
  private Plan withCodes(Plan plan, List<Column> columns, Function<Plan, BatchSource> operators) {

    int[] positions = Columns.positions(columns, plan.outputs());
    if (plan instanceof Plan.Union union) {
      List<Plan> inputs = new ArrayList<>();
      for (Plan input : union.inputs()) {
        List<Column> own = Arrays.stream(positions).mapToObj(input.outputs()::get).toList();
        inputs.add(
            inputs.isEmpty() ? withCodes(input, own, operators) : encoded(input, own, operators));
      }
      return new Plan.Union(inputs, outputsWithCodes(plan));
    }
    if (plan instanceof Plan.Project project && project.input() instanceof Plan.Expand) {
      Map<Column, Expr> expressions = new LinkedHashMap<>(project.expressions());
      Plan input =
          withCodes(
              project.input(),
              columns.stream()
                  .map(column -> (Column) requireNonNull(expressions.get(column)))
                  .toList(),
              operators);
      codeColumns(input).forEach(code -> expressions.put(code, code));
      return new Plan.Project(input, expressions);
    }
    if (!(plan instanceof Plan.Expand expand)) {
      return encoded(plan, columns, operators);
    }
    Plan input =
        encoded(
            expand.input(),
            columns.stream()
                .map(column -> (Column) requireNonNull(sourceOf(column, expand)))
                .toList(),
            operators);
    List<List<Expr>> projections = new ArrayList<>();
    for (List<Expr> set : expand.projections()) {
      List<Expr> values = new ArrayList<>(set);
      for (int i = 0; i < positions.length; i++) {
        values.add(
            set.get(positions[i]) instanceof Column
                ? codeColumns(input).get(i)
                : Exprs.bigint(StringCodes.NULL));
      }
      projections.add(values);
    }
    return new Plan.Expand(input, projections, outputsWithCodes(plan));
  }

  private List<Column> codeColumns(Plan withCodes) {
    List<Column> outputs = withCodes.outputs();
    return outputs.subList(outputs.size() - codes.size(), outputs.size());
  }

  private Plan encoded(Plan plan, List<Column> columns, Function<Plan, BatchSource> operators) {
    int[] positions = Columns.positions(columns, plan.outputs());
    AtomicInteger workers = new AtomicInteger();
    BatchSource rows =
        new MappedSource(
            operators.apply(plan), () -> newEncoder(positions, workers.getAndIncrement()));
    return new Plan.External("codes", outputsWithCodes(plan), 0, (wanted, context) -> rows);
  }

  private List<Column> outputsWithCodes(Plan plan) {
    List<Column> outputs = new ArrayList<>(plan.outputs());
    strings.forEach(key -> outputs.add(Column.fresh(key.name(), DataType.Primitive.BIGINT)));
    return outputs;
  }

  private UnaryOperator<Batch> newEncoder(int[] positions, int worker) {
    List<UnaryOperator<Vector>> encoders = codes.stream().map(StringCodes::newEncoder).toList();
    Vector[] results = new Vector[positions.length];
    return batch -> {
      // Workers start on different columns, so that they do not wait for the same dictionary.
      for (int step = 0; step < results.length; step++) {
        int i =
            worker % 2 == 0
                ? (worker + step) % results.length
                : Math.floorMod(-worker - step, results.length);
        results[i] = encoders.get(i).apply(batch.column(positions[i]));
      }
      int width = batch.columns().size();
      return LazyColumns.batch(
          width + results.length,
          batch.size(),
          column -> column < width ? batch.column(column) : results[column - width]);
    };
  }

  private Batch decode(Batch groups) {
    List<Vector> columns = new ArrayList<>(groups.columns());
    for (int i = 0; i < codes.size(); i++) {
      int position = aggregate.keys().indexOf(strings.get(i));
      columns.set(position, codes.get(i).decode(groups.column(position)));
    }
    return new Batch(columns, groups.size());
  }
}
