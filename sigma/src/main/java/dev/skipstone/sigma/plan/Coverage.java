package dev.skipstone.sigma.plan;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.expr.Expr;
import dev.skipstone.sigma.detect.Detections.Compiled;
import dev.skipstone.sigma.detect.EventTable;
import dev.skipstone.sigma.detect.Occurrences;
import dev.skipstone.sigma.detect.SigmaExprs;
import dev.skipstone.sigma.rule.Condition;
import dev.skipstone.sigma.rule.Rule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which rules could not have matched, because no event has their log source or fields. */
final class Coverage {
  private final Function<Rule.Detection, Compiled> compiled;
  private final List<Rule> rules;

  /** Whether some event meets a condition. */
  private final Predicate<Expr> occurs;

  private Coverage(
      Function<Rule.Detection, Compiled> compiled, List<Rule> rules, Predicate<Expr> occurs) {
    this.compiled = compiled;
    this.rules = rules;
    this.occurs = occurs;
  }

  /** Goes by the table's columns alone, and so reads nothing. */
  static Coverage bySchema(Function<Rule.Detection, Compiled> compiled, List<Rule> rules) {
    return new Coverage(compiled, rules, condition -> !condition.equals(Expr.Literal.FALSE));
  }

  /** Goes by the events, for the rules of these routes. */
  static Coverage byEvents(
      Function<Rule.Detection, Compiled> compiled,
      List<Rule> rules,
      IdentityHashMap<Rule, List<Route>> asked,
      EventTable events,
      Context context) {
    // A first round hears only yes, and so asks every question.
    Set<Expr> questions = new LinkedHashSet<>();
    Coverage listening =
        new Coverage(
            compiled,
            rules,
            condition -> {
              questions.add(condition);
              return true;
            });
    asked.forEach(listening::gapOf);
    return new Coverage(compiled, rules, Occurrences.inAll(questions, events, context)::contains);
  }

  /** Why a rule that runs could not match, or null if it could. */
  @Nullable String gapOf(Rule rule, List<Route> routes) {
    String gap = gapOf(rule);
    List<Expr> counted = new ArrayList<>();
    for (Route route : routes) {
      Stream<Expr> needed =
          route.steps().stream().flatMap(step -> Plans.concat(step.keys(), step.values()).stream());
      counted.add(
          SigmaExprs.all(
              Stream.concat(Stream.of(route.source()), needed.map(Coverage::isPresent)).toList()));
    }
    if (rule instanceof Rule.Correlation correlation
        && !occurs.test(SigmaExprs.any(counted))
        && gap == null) {
      return "No event of its rules has "
          + String.join(" and ", Plans.concat(correlation.groupBy(), correlation.fields()))
          + ".";
    }
    return gap;
  }

  private static Expr isPresent(Expr value) {
    return value instanceof Expr.Literal ? Expr.Literal.FALSE : SigmaExprs.isPresent(value);
  }

  private @Nullable String gapOf(Rule rule) {
    if (rule instanceof Rule.Detection detection) {
      return gapOf(detection, compiled.apply(detection));
    }
    Rule.Correlation correlation = (Rule.Correlation) rule;
    List<String> gaps = new ArrayList<>();
    for (String name : correlation.rules()) {
      String gap =
          gapOf(
              rules.stream()
                  .filter(each -> each.header().isCalled(name))
                  .findFirst()
                  .orElseThrow());
      if (gap != null) {
        gaps.add("Its rule " + name + " cannot match: " + gap);
      }
    }
    int left = correlation.rules().size() - gaps.size();
    double needed =
        correlation.type().isTemporal() ? correlation.limits().getOrDefault(">=", 1.0) : 1;
    return gaps.isEmpty() || left >= needed ? null : gaps.get(0);
  }

  private @Nullable String gapOf(Rule.Detection rule, Compiled parts) {
    if (!occurs.test(parts.source())) {
      return rule.logSource().isEmpty() || parts.source().equals(Expr.Literal.TRUE)
          ? "There is no event."
          : "No event is of its log source " + rule.logSource() + ".";
    }
    Set<String> absent = new LinkedHashSet<>();
    return Boolean.FALSE.equals(outcome(rule.condition(), parts, absent)) && !absent.isEmpty()
        ? "No event of its log source has " + String.join(" or ", absent) + "."
        : null;
  }

  /** What a condition gives for every event, since its fields are absent; null if that varies. */
  private @Nullable Boolean outcome(Condition condition, Compiled rule, Set<String> absent) {
    if (condition instanceof Condition.Test test) {
      if (test.field().isEmpty()
          || occurs.test(
              SigmaExprs.all(
                  List.of(rule.source(), rule.fields().isPresent(test.field(), test.place()))))) {
        return null;
      }
      absent.add(test.field());
      return test.modifiers().has("exists")
          ? !test.values().contains("true")
          : test.values().contains(null) && !test.modifiers().has("neq");
    }
    if (condition instanceof Condition.Not not) {
      Boolean opposite = outcome(not.operand(), rule, new HashSet<>());
      return opposite == null ? null : Boolean.valueOf(!opposite);
    }
    boolean decisive = condition instanceof Condition.Any;
    List<@Nullable Boolean> outcomes = new ArrayList<>();
    (condition instanceof Condition.Any any
            ? any.operands()
            : ((Condition.All) condition).operands())
        .forEach(operand -> outcomes.add(outcome(operand, rule, absent)));
    return outcomes.contains(decisive)
        ? Boolean.valueOf(decisive)
        : outcomes.contains(null) ? null : Boolean.valueOf(!decisive);
  }
}
