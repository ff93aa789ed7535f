package dev.skipstone.hunt.alert;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.engine.plan.TableTransform;
import dev.skipstone.expr.Expr;
import dev.skipstone.hunt.indicator.IndicatorScan;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.sigma.HuntOptions;
import dev.skipstone.sigma.detect.EventTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code hunt_scan}: the matches of rules and indicators in some tables, as rows of alerts. */
public final class HuntScan implements TableTransform {
  @Override
  public Set<String> names() {
    return Set.of("hunt_scan");
  }

  @Override
  public Plan bind(
      String name, List<Input> tables, Map<String, Expr.Literal> named, Context context) {
    HuntOptions options = new HuntOptions(name, named, Target.OPTIONS, context);
    if (!options.has("rules") && !options.has("indicators")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%1$s needs rules, indicators or both, as in %1$s('events', rules => 'rules/', indicators => 'feed.txt').",
          name);
    }
    List<Plan> alerts = new ArrayList<>();
    for (Input table : tables) {
      Plan rows = table.rows();
      Target target =
          Target.of(table.label(), rows, options, () -> options.mappingFor(rows), context);
      if (target.rules() != null) {
        alerts.add(
            AlertRows.of(target.rules().matches(), table.label(), context.started(), context));
      } else if (options.has("rules")) {
        context.warn(String.valueOf(HuntOptions.unrecognised(table.sql()).getMessage()));
      }
      if (target.feed() != null) {
        IndicatorScan.warnOf(target.feed(), context);
        // A plan has each column once, so the second scan needs columns of its own.
        EventTable events = options.eventsOf(table.rows(), target.events().mapping());
        Plan matches = IndicatorScan.matches(target.feed(), events, table.label(), true);
        alerts.add(AlertRows.of(matches, table.label(), context.started(), context));
      }
    }
    if (alerts.isEmpty()) {
      throw HuntOptions.unrecognised(tables.get(0).sql());
    }
    return Plans.unionAll(alerts);
  }
}
