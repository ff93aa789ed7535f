package dev.skipstone.sigma.compile;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.expr.Expr.Column;
import dev.skipstone.planner.expr.Expr.Literal;
import dev.skipstone.scan.function.Functions;
import dev.skipstone.scan.plan.Plan;
import dev.skipstone.sigma.compile.Detections.Compiled;
import dev.skipstone.sigma.rule.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of {@code sigma_scan}, for all detection rules together and for each correlation. */
final class Matches {
  /**
   * Weighing a test against the statistics of every zone is work too, and among thousands some test
   * passes everywhere. So only this many nodes of rules are given to the scan one by one.
   */
  private static final int MOST_PRUNING_NODES = 2000;

  private Matches() {}

  /** One scan: {@code unnest(which(rule, rule, ...))} over the events that match any rule. */
  static Plan ofDetections(List<Compiled> all, Plan rows, Events events) {
    List<Compiled> rules =
        all.stream().filter(rule -> !rule.condition().equals(Literal.FALSE)).toList();
    Build build = events.build;
    Expr which =
        new Expr.Call(
            "which",
            rules.isEmpty()
                ? List.of(Literal.FALSE)
                : rules.stream().map(Compiled::condition).toList(),
            new DataType.ListOf(Primitive.BIGINT));
    Column numbers = Column.fresh("rules", which.type());
    Column number = Column.fresh("rule", Primitive.BIGINT);
    Plan matching =
        new Plan.Filter(
            rows,
            scanFilter(
                rules,
                Build.test(
                    ">",
                    new Expr.Call("length", List.of(which), Primitive.BIGINT),
                    Build.number(0))));
    Plan each =
        new Plan.Unnest(
            Steps.extend(matching, Map.of(numbers, which)), Map.of(number, numbers), null, false);
    List<List<@Nullable Object>> headers =
        rules.stream().map(rule -> RuleSet.describe(rule.rule().header())).toList();
    List<Expr> values = new ArrayList<>();
    for (Field field : RuleSet.HEADER) {
      int position = values.size();
      Literal byRule =
          new Literal(
              headers.stream().map(header -> header.get(position)).toList(),
              new DataType.ListOf(field.type()));
      values.add(build.call("list_extract", byRule, number));
    }
    Expr time = events.time();
    return output(
        each,
        values,
        events.event(),
        time == null ? new Literal(null, Primitive.TIMESTAMPTZ) : time,
        new Literal(null, Primitive.VARCHAR),
        new Literal(null, Primitive.DOUBLE));
  }

  static Plan ofCorrelation(Rule.Correlation rule, Correlations.Found found, Build build) {
    List<Expr> values = new ArrayList<>();
    for (Object value : RuleSet.describe(rule.header())) {
      values.add(new Literal(value, RuleSet.HEADER.get(values.size()).type()));
    }
    List<Expr> pairs = new ArrayList<>();
    for (int i = 0; i < rule.groupBy().size(); i++) {
      pairs.add(Build.text((i == 0 ? "" : ", ") + rule.groupBy().get(i) + "="));
      pairs.add(found.keys().get(i));
    }
    Expr key = pairs.isEmpty() ? Build.text("") : Functions.call("concat", pairs, build.context());
    return output(
        found.plan(),
        values,
        found.event(),
        build.call("make_timestamptz", found.micros()),
        key,
        found.measure());
  }

  private static Plan output(
      Plan input, List<Expr> header, Expr event, Expr time, Expr key, Expr measure) {
    Map<Column, Expr> outputs = new LinkedHashMap<>();
    header.forEach(value -> Steps.add(outputs, RuleSet.HEADER.get(outputs.size()).name(), value));
    Steps.add(outputs, "event", event);
    Steps.add(outputs, "time", time);
    Steps.add(outputs, "group_key", key);
    Steps.add(outputs, "measure", measure);
    return new Plan.Project(input, outputs);
  }

  /**
   * Passes just the events that match some rule, so that only their other columns are decoded. A
   * log source with few rules prunes by those rules, and one with many by its own filter.
   */
  private static Expr scanFilter(List<Compiled> rules, Expr anyMatches) {
    Map<Expr, List<Expr>> bySource = new LinkedHashMap<>();
    rules.forEach(
        rule ->
            bySource
                .computeIfAbsent(rule.source(), source -> new ArrayList<>())
                .add(rule.detection()));
    List<Expr> alternatives = new ArrayList<>();
    long budget = MOST_PRUNING_NODES;
    boolean isExact = true;
    for (Map.Entry<Expr, List<Expr>> group : bySource.entrySet()) {
      long nodes = group.getValue().stream().mapToLong(Matches::nodes).sum();
      boolean fits = nodes <= budget;
      alternatives.add(
          fits ? Build.all(List.of(group.getKey(), Build.any(group.getValue()))) : group.getKey());
      budget -= fits ? nodes : 0;
      isExact &= fits;
    }
    return isExact
        ? Build.any(alternatives)
        : Build.all(List.of(Build.any(alternatives), anyMatches));
  }

  private static long nodes(Expr expression) {
    return 1 + expression.children().stream().mapToLong(Matches::nodes).sum();
  }
}
