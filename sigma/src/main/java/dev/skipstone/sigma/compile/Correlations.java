package dev.skipstone.sigma.compile;

import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.expr.Expr.Column;
import dev.skipstone.planner.expr.Expr.Literal;
import dev.skipstone.scan.aggregate.Aggregates;
import dev.skipstone.scan.plan.AggregateCall;
import dev.skipstone.scan.plan.Plan;
import dev.skipstone.scan.plan.SortKey;
import dev.skipstone.scan.plan.WindowCall;
import dev.skipstone.scan.plan.WindowCall.Edge;
import dev.skipstone.scan.plan.WindowCall.Side;
import dev.skipstone.sigma.rule.Rule;
import dev.skipstone.sigma.rule.Rule.Correlation;
import dev.skipstone.sigma.yaml.Place;
import dev.skipstone.sigma.yaml.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Compiles one correlation, and those that it refers to, into window functions. It is judged at
 * each of its rules' events, over the events of the same group from one timespan earlier to that
 * instant.
 */
final class Correlations {
  /** A rule that is reached along several chains is read once for each. */
  private static final int MOST_INPUTS = 256;

  private static final int MOST_DEPTH = 16;

  private final Source source;
  private final Build build;
  private final List<Rule> rules;
  private final List<Rule.Filter> filters;
  private final Deque<Correlation> chain = new ArrayDeque<>();
  private int inputs;

  /**
   * The events at which a correlation holds.
   *
   * @param wanted the fields that the correlation above asked for, as text
   */
  record Found(
      Plan plan,
      Column event,
      Column micros,
      List<Column> keys,
      List<Column> wanted,
      Column measure) {}

  Correlations(Source source, List<Rule> rules, List<Rule.Filter> filters) {
    this.source = source;
    this.build = source.build;
    this.rules = rules;
    this.filters = filters;
  }

  Found compile(Correlation rule, List<String> wanted) {
    if (chain.contains(rule) || chain.size() == MOST_DEPTH) {
      throw rule.header()
          .place()
          .refuse("The correlation refers to itself, or its chain is longer than %d.", MOST_DEPTH);
    }
    List<String> fields =
        Stream.of(rule.groupBy().stream(), Stream.ofNullable(rule.field()), wanted.stream())
            .flatMap(Function.identity())
            .toList();
    chain.push(rule);
    Plan rows = Steps.union(feeds(rule, fields));
    chain.pop();

    Iterator<Column> columns = rows.outputs().iterator();
    Column event = columns.next();
    Column micros = columns.next();
    List<Column> keys = take(columns, rule.groupBy().size());
    List<Column> value = take(columns, rule.field() == null ? 0 : 1);
    List<Column> passed = take(columns, wanted.size());
    List<Column> matched = take(columns, rule.type().isTemporal() ? rule.rules().size() : 0);
    List<Column> needed = new ArrayList<>(keys);
    needed.add(micros);
    Windows windows =
        new Windows(
            Steps.filter(rows, Build.all(needed.stream().map(Build::isPresent).toList())),
            keys,
            micros,
            rule.timespan().toSeconds() * 1_000_000);
    Column measure =
        windows.define(
            "measure", build.tryCast(measure(rule, windows, value, matched), Primitive.DOUBLE));
    List<Expr> limits = new ArrayList<>();
    rule.limits()
        .forEach(
            (comparison, limit) ->
                limits.add(build.call(comparison, measure, Build.number(limit))));
    return new Found(
        new Plan.Filter(windows.plan, Build.all(limits)), event, micros, keys, passed, measure);
  }

  private static List<Column> take(Iterator<Column> columns, int count) {
    return Stream.generate(columns::next).limit(count).toList();
  }

  private Expr measure(
      Correlation rule, Windows windows, List<Column> value, List<Column> matched) {
    return switch (rule.type()) {
      case EVENT_COUNT -> windows.inSpan("count", false, List.of());
      case VALUE_COUNT -> windows.inSpan("count", true, List.of(windows.require(value.get(0))));
      case VALUE_SUM -> windows.inSpan("sum", false, List.of(windows.number(value.get(0))));
      case VALUE_AVG -> windows.inSpan("avg", false, List.of(windows.number(value.get(0))));
      case VALUE_MEDIAN, VALUE_PERCENTILE ->
          windows.inSpan(
              "quantile_cont",
              false,
              List.of(windows.number(value.get(0)), Build.number(rule.fraction())));
      case TEMPORAL ->
          windows.over("max", false, matched.stream().map(List::<Expr>of).toList(), false).stream()
              .map(Expr.class::cast)
              .reduce((sum, next) -> build.call("+", sum, next))
              .orElseThrow();
      case TEMPORAL_ORDERED -> {
        // At each event of a step: the latest start of a run through all the steps up to that one.
        Column start = windows.define("start", onlyIf(matched.get(0), windows.micros));
        for (Column step : matched.subList(1, matched.size())) {
          start =
              windows.define(
                  "start",
                  onlyIf(step, windows.over("max", false, List.of(List.of(start)), true).get(0)));
        }
        windows.keep(
            build.call("<=", build.call("-", windows.micros, start), Build.number(windows.span)));
        yield Build.number(matched.size());
      }
    };
  }

  private Expr onlyIf(Column matched, Expr value) {
    return build.call(
        "case",
        build.call("=", matched, Build.number(1)),
        value,
        new Literal(null, Primitive.BIGINT));
  }

  /**
   * The events of a correlation's rules, as: the event, its time, the fields, and for a temporal
   * type 1 or 0 for each rule. Rules whose fields are the same columns share a scan and a row.
   */
  private List<Plan> feeds(Correlation rule, List<String> fields) {
    Place place = rule.header().place();
    Detections probe = new Detections(source.read(), filters);
    Map<List<Expr>, Map<Integer, Rule.Detection>> byColumns = new LinkedHashMap<>();
    List<Plan> feeds = new ArrayList<>();
    for (int i = 0; i < rule.rules().size(); i++) {
      Rule input = find(rule.rules().get(i), place);
      List<String> own = fieldsIn(input, rule, fields);
      try {
        if (input instanceof Rule.Detection detection) {
          byColumns
              .computeIfAbsent(
                  values(probe.compile(detection), own, place), key -> new LinkedHashMap<>())
              .put(i, detection);
        } else if (input instanceof Correlation inner) {
          Found found = compile(inner, own);
          feeds.add(
              feed(
                  rule,
                  found.plan(),
                  found.event(),
                  found.micros(),
                  found.wanted(),
                  Map.of(i, Literal.TRUE)));
        } else {
          throw input instanceof Rule.Unreadable unreadable
              ? unreadable.refusal()
              : place.refuse("It is a filter.");
        }
      } catch (Refusal refusal) {
        throw place.refuse(
            "Its rule %s cannot be evaluated: %s", rule.rules().get(i), refusal.reason());
      }
    }
    byColumns.values().forEach(group -> feeds.add(scan(rule, group, fields)));
    return feeds;
  }

  private Plan scan(Correlation rule, Map<Integer, Rule.Detection> group, List<String> fields) {
    Place place = rule.header().place();
    Events events = source.read();
    Expr time = events.time();
    if (time == null) {
      throw place.refuse("%s", events.whyNoTime());
    }
    Detections detections = new Detections(events, filters);
    Map<Integer, Expr> conditions = new LinkedHashMap<>();
    group.forEach(
        (position, detection) ->
            conditions.put(position, detections.compile(detection).condition()));
    Rule.Detection first = group.values().iterator().next();
    return feed(
        rule,
        source.rows(events, Build.any(List.copyOf(conditions.values()))),
        events.event(),
        build.call("epoch_us", time),
        values(detections.compile(first), fieldsIn(first, rule, fields), place),
        conditions);
  }

  private Plan feed(
      Correlation rule,
      Plan rows,
      Expr event,
      Expr micros,
      List<? extends Expr> fields,
      Map<Integer, Expr> conditions) {
    Map<Column, Expr> outputs = new LinkedHashMap<>();
    Steps.add(outputs, "event", event);
    Steps.add(outputs, "micros", micros);
    fields.forEach(field -> Steps.add(outputs, "field", field));
    for (int i = 0; rule.type().isTemporal() && i < rule.rules().size(); i++) {
      Expr matched =
          build.call(
              "case", conditions.getOrDefault(i, Literal.FALSE), Build.number(1), Build.number(0));
      Steps.add(outputs, "matched", build.tryCast(matched, Primitive.BIGINT));
    }
    return new Plan.Project(rows, outputs);
  }

  private static List<Expr> values(Detections.Compiled rule, List<String> fields, Place place) {
    return fields.stream().map(field -> rule.fields().text(field, place)).toList();
  }

  /** The fields, with each alias replaced by what it is in one rule. */
  private static List<String> fieldsIn(Rule input, Correlation rule, List<String> fields) {
    return fields.stream()
        .map(
            field -> {
              Map<String, String> byRule = rule.aliases().get(field);
              return byRule == null
                  ? field
                  : byRule.entrySet().stream()
                      .filter(entry -> input.header().isCalled(entry.getKey()))
                      .map(Map.Entry::getValue)
                      .findFirst()
                      .orElseThrow(
                          () ->
                              rule.header()
                                  .place()
                                  .refuse(
                                      "The alias %s has no field for the rule %s.",
                                      field, input.header().id()));
            })
        .toList();
  }

  private Rule find(String reference, Place place) {
    if (++inputs > MOST_INPUTS) {
      throw place.refuse(
          "The correlation and its chains refer to rules more than %d times. Split it.",
          MOST_INPUTS);
    }
    List<Rule> found = rules.stream().filter(rule -> rule.header().isCalled(reference)).toList();
    if (found.size() != 1) {
      throw place.refuse(
          found.isEmpty()
              ? "No rule has the id or name %s. Load it with this one."
              : "Several rules have the id or name %s. Rename all but one.",
          reference);
    }
    return found.get(0);
  }

  /** A plan that grows by windows over each group in order of time. */
  private final class Windows {
    private final List<Column> keys;
    private final Column micros;
    private final long span;
    private Plan plan;

    Windows(Plan plan, List<Column> keys, Column micros, long span) {
      this.plan = plan;
      this.keys = keys;
      this.micros = micros;
      this.span = span;
    }

    Column define(String name, Expr value) {
      Column column = Column.fresh(name, value.type());
      plan = Steps.extend(plan, Map.of(column, value));
      return column;
    }

    void keep(Expr condition) {
      plan = new Plan.Filter(plan, condition);
    }

    Column require(Column value) {
      keep(Build.isPresent(value));
      return value;
    }

    Column number(Column text) {
      Column number = define("number", build.tryCast(text, Primitive.DOUBLE));
      keep(build.call("isfinite", number));
      return number;
    }

    Column inSpan(String function, boolean distinct, List<Expr> arguments) {
      return over(function, distinct, List.of(arguments), false).get(0);
    }

    /** A call for each list of arguments, up to each row's instant, or to just before it. */
    List<Column> over(
        String function, boolean distinct, List<List<Expr>> argumentLists, boolean isStrict) {
      Edge end =
          isStrict ? new Edge(Side.PRECEDING, Build.number(1)) : new Edge(Side.CURRENT, null);
      WindowCall.Frame frame =
          new WindowCall.Frame(
              WindowCall.Unit.RANGE,
              new Edge(Side.PRECEDING, Build.number(Math.max(span, isStrict ? 1 : 0))),
              end,
              WindowCall.Exclusion.NO_OTHERS);
      List<WindowCall> calls = new ArrayList<>();
      for (List<Expr> arguments : argumentLists) {
        Aggregates.Bound bound = Aggregates.resolve(function, arguments, build.context());
        calls.add(
            new WindowCall(
                new AggregateCall(
                    bound.function(),
                    bound.arguments(),
                    distinct,
                    null,
                    List.of(),
                    Column.fresh(function, bound.type())),
                frame,
                false));
      }
      plan = new Plan.Window(plan, keys, List.of(new SortKey(micros, false, false)), calls);
      return calls.stream().map(call -> call.call().output()).toList();
    }
  }
}
