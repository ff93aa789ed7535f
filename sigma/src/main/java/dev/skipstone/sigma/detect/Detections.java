package dev.skipstone.sigma.detect;

import dev.skipstone.expr.Expr;
import dev.skipstone.sigma.mapping.LogSource;
import dev.skipstone.sigma.rule.Condition;
import dev.skipstone.sigma.rule.Rule;
import dev.skipstone.sigma.yaml.RuleException;
import dev.skipstone.sigma.yaml.SourceLine;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Compiles detection rules, each with the filters that apply to it. */
public final class Detections {
  private final EventTable events;
  private final List<Rule.Filter> filters;
  private final IdentityHashMap<Rule.Detection, Compiled> compiled = new IdentityHashMap<>();
  private final IdentityHashMap<LogSource, Expr> sourceFilters = new IdentityHashMap<>();
  private final IdentityHashMap<LogSource, Fields> sourceFields = new IdentityHashMap<>();

  /**
   * A rule's two halves, and the fields of its events.
   *
   * @param source picks the events of its log source
   */
  public record Compiled(Expr source, Expr detection, Fields fields) {
    public Expr condition() {
      return SigmaExprs.all(List.of(source, detection));
    }
  }

  public Detections(EventTable events, List<Rule.Filter> filters) {
    this.events = events;
    this.filters = filters;
  }

  /** Throws a {@link RuleException} if any part of the rule cannot be evaluated. */
  public Compiled compile(Rule.Detection rule) {
    return compiled.computeIfAbsent(rule, this::compileAnew);
  }

  private Compiled compileAnew(Rule.Detection rule) {
    events.build().context().checkCancelled();
    SourceLine place = rule.header().place();
    List<LogSource> sources = events.mapping().sourcesOf(rule.logSource(), rule.condition(), place);
    Expr source =
        SigmaExprs.all(
            sources.stream()
                .map(each -> sourceFilters.computeIfAbsent(each, key -> filterOf(key, place)))
                .toList());
    Fields fields =
        sourceFields.computeIfAbsent(sources.get(0), key -> Fields.of(events, key.fields()));
    List<Expr> parts = new ArrayList<>(List.of(compile(rule.condition(), fields)));
    filters.stream()
        .filter(filter -> filter.appliesTo(rule))
        .forEach(filter -> parts.add(compile(filter.condition(), fields)));
    return new Compiled(source, SigmaExprs.all(parts), fields);
  }

  private Expr filterOf(LogSource source, SourceLine rule) {
    List<String> reasons = new ArrayList<>();
    for (Condition filter : source.filters()) {
      try {
        return compile(filter, Fields.ofFilter(events, source.filterFields()));
      } catch (RuleException refusal) {
        reasons.add(refusal.reason());
      }
    }
    throw rule.refuse("%s", reasons.get(0));
  }

  static Expr compile(Condition condition, Fields fields) {
    if (condition instanceof Condition.All all) {
      return SigmaExprs.all(
          all.operands().stream().map(operand -> compile(operand, fields)).toList());
    }
    if (condition instanceof Condition.Any any) {
      return SigmaExprs.any(
          any.operands().stream().map(operand -> compile(operand, fields)).toList());
    }
    if (condition instanceof Condition.Not not) {
      return SigmaExprs.not(compile(not.operand(), fields));
    }
    return FieldTest.compile((Condition.Test) condition, fields);
  }
}
