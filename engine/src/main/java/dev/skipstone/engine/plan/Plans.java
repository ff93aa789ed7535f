package dev.skipstone.engine.plan;

import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Takes plan nodes apart and puts them together again. */
public final class Plans {
  private Plans() {}

  /** The node over inputs that {@code change} has made from its own. */
  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> change) {
    return rebuild(plan, map(plan.inputs(), change), UnaryOperator.identity());
  }

  public static Plan withInput(Plan plan, Plan input) {
    return rebuild(plan, List.of(input), UnaryOperator.identity());
  }

  /** Replaces columns throughout a plan that uses but does not define them. */
  public static Plan substitute(Plan plan, Map<Column, Column> replacements) {
    return rebuild(
        plan,
        map(plan.inputs(), input -> substitute(input, replacements)),
        expression -> Exprs.substitute(expression, replacements));
  }

  /** The expressions that the node evaluates over its inputs. */
  public static List<Expr> expressions(Plan plan) {
    List<Expr> found = new ArrayList<>();
    rebuild(
        plan,
        plan.inputs(),
        expression -> {
          found.add(expression);
          return expression;
        });
    return found;
  }

  public static boolean contains(Plan plan, java.util.function.Predicate<Plan> test) {
    for (Plan input : plan.inputs()) {
      if (contains(input, test)) {
        return true;
      }
    }
    return test.test(plan);
  }

  /** Whether any node of the plan uses one of the columns. */
  public static boolean uses(Plan plan, Set<Column> columns) {
    return expressions(plan).stream().anyMatch(expression -> Exprs.usesAny(expression, columns))
        || plan.inputs().stream().anyMatch(input -> uses(input, columns));
  }

  /** The node over other inputs, with each expression changed. A column must stay a column. */
  public static Plan rebuild(Plan plan, List<Plan> inputs, UnaryOperator<Expr> change) {
    if (inputs.isEmpty()) {
      return plan;
    }
    Plan input = inputs.get(0);
    if (plan instanceof Plan.Filter filter) {
      return new Plan.Filter(input, change.apply(filter.condition()));
    }
    if (plan instanceof Plan.Project project) {
      Map<Column, Expr> definitions = new LinkedHashMap<>();
      project
          .expressions()
          .forEach(
              (column, definition) -> {
                Expr changed = change.apply(definition);
                definitions.put(column.equals(definition) ? (Column) changed : column, changed);
              });
      return new Plan.Project(input, definitions);
    }
    if (plan instanceof Plan.Aggregate aggregate) {
      return new Plan.Aggregate(
          input,
          List.copyOf(new LinkedHashSet<>(columns(aggregate.keys(), change))),
          map(aggregate.calls(), call -> call(call, change)));
    }
    if (plan instanceof Plan.Sort sort) {
      return new Plan.Sort(input, order(sort.keys(), change));
    }
    if (plan instanceof Plan.Limit limit) {
      return new Plan.Limit(input, limit.offset(), limit.count());
    }
    if (plan instanceof Plan.Join join) {
      Plan.Mark mark = join.mark();
      return new Plan.Join(
          join.kind(),
          input,
          inputs.get(1),
          change.apply(join.condition()),
          mark == null ? null : new Plan.Mark(mark.output(), change.apply(mark.test())),
          join.buildsLeft());
    }
    if (plan instanceof Plan.Window window) {
      return new Plan.Window(
          input,
          columns(window.partition(), change),
          order(window.order(), change),
          map(
              window.calls(),
              call -> new WindowCall(call(call.call(), change), call.frame(), call.ignoreNulls())),
          window.mostRanks());
    }
    if (plan instanceof Plan.Expand expand) {
      return new Plan.Expand(
          input, map(expand.projections(), row -> map(row, change)), expand.outputs());
    }
    if (plan instanceof Plan.Unnest unnest) {
      Map<Column, Column> lists = new LinkedHashMap<>();
      unnest.lists().forEach((element, list) -> lists.put(element, (Column) change.apply(list)));
      return new Plan.Unnest(input, lists, unnest.ordinal(), unnest.keepsEmpty());
    }
    if (plan instanceof Plan.Retain retain) {
      return new Plan.Retain(input, retain.id(), columns(retain.columns(), change));
    }
    List<Plan> branches = new ArrayList<>();
    for (Plan branch : inputs) {
      // A union goes by position, which a rewrite of its input need not have kept.
      List<Column> expected = plan.inputs().get(branches.size()).outputs();
      branches.add(
          branch.outputs().equals(expected)
              ? branch
              : new Plan.Project(branch, passing(columns(expected, change))));
    }
    return new Plan.Union(branches, plan.outputs());
  }

  public static Plan filter(Plan input, Collection<Expr> conjuncts) {
    return conjuncts.isEmpty() ? input : new Plan.Filter(input, Expr.and(List.copyOf(conjuncts)));
  }

  public static Plan.Join join(
      Plan.JoinKind kind, Plan left, Plan right, Collection<Expr> conjuncts) {
    return new Plan.Join(kind, left, right, Expr.and(List.copyOf(conjuncts)), null);
  }

  /** The input's columns, then the definitions. */
  public static Plan extend(Plan input, Map<Column, ? extends Expr> definitions) {
    if (definitions.isEmpty()) {
      return input;
    }
    Map<Column, Expr> all = passing(input.outputs());
    all.putAll(definitions);
    return new Plan.Project(input, all);
  }

  /** The start of a projection that passes the columns on. */
  public static Map<Column, Expr> passing(Collection<Column> columns) {
    Map<Column, Expr> definitions = new LinkedHashMap<>();
    for (Column column : columns) {
      definitions.put(column, column);
    }
    return definitions;
  }

  /** Each of {@code keys} with the value at its position. */
  public static <V> Map<Column, V> zip(List<Column> keys, List<? extends V> values) {
    Map<Column, V> pairs = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      pairs.put(keys.get(i), values.get(i));
    }
    return pairs;
  }

  public static Plan oneRow() {
    return new Plan.Values(List.of(), List.of(List.of()));
  }

  public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /** Avoids a stream, whose set-up would take most of a small query's planning. */
  public static <T, R> List<R> map(Collection<T> items, Function<? super T, ? extends R> function) {
    List<R> results = new ArrayList<>(items.size());
    for (T item : items) {
      results.add(function.apply(item));
    }
    return results;
  }

  private static AggregateCall call(AggregateCall call, UnaryOperator<Expr> change) {
    return new AggregateCall(
        call.function(),
        map(call.arguments(), change),
        call.distinct(),
        call.filter() == null ? null : (Column) change.apply(call.filter()),
        order(call.order(), change),
        call.output());
  }

  private static List<Column> columns(List<Column> columns, UnaryOperator<Expr> change) {
    return map(columns, column -> (Column) change.apply(column));
  }

  private static List<SortKey> order(List<SortKey> keys, UnaryOperator<Expr> change) {
    return map(
        keys,
        key ->
            new SortKey((Column) change.apply(key.column()), key.descending(), key.nullsFirst()));
  }

  /** The rows of one or more plans, under the names of the first. */
  public static Plan unionAll(List<Plan> inputs) {
    return inputs.size() == 1
        ? inputs.get(0)
        : new Plan.Union(inputs, map(inputs.get(0).outputs(), Exprs::copyOf));
  }
}
