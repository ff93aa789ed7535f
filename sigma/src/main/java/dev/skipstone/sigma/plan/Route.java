package dev.skipstone.sigma.plan;

import dev.skipstone.expr.Expr;
import dev.skipstone.sigma.detect.SigmaExprs;
import dev.skipstone.sigma.rule.Rule;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The way that some events take from the scan to the matches of a rule.
 *
 * @param rule the rule that reports them
 * @param source picks the events of their log source
 * @param detection picks them from among those
 * @param steps the correlations that must hold at each, innermost first; none for a detection rule
 */
record Route(Rule rule, Expr source, Expr detection, List<Route.Step> steps) {
  /**
   * One correlation, as the events of a route meet it.
   *
   * @param id the same for all events that are counted together
   * @param stage later than that of every correlation that it lists
   * @param keys the fields to group by, as text
   * @param values the fields of its condition, as text
   * @param matched a bit for each of its rules that an event matches
   * @param merges whether one event could otherwise count, or match, once for each of several
   *     routes
   */
  record Step(
      long id,
      Rule.Correlation rule,
      int stage,
      List<Expr> keys,
      List<Expr> values,
      Expr matched,
      boolean merges) {}

  Expr condition() {
    return SigmaExprs.all(List.of(source, detection));
  }

  @Nullable Step stepAt(int stage) {
    for (Step step : steps) {
      if (step.stage == stage) {
        return step;
      }
    }
    return null;
  }

  Duration span() {
    return steps.stream().map(step -> step.rule.timespan()).reduce(Duration.ZERO, Duration::plus);
  }

  int stages() {
    return steps.isEmpty() ? 0 : steps.get(steps.size() - 1).stage + 1;
  }
}
