package dev.skipstone.hunt.alert;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.hunt.indicator.Feed;
import dev.skipstone.hunt.indicator.IndicatorScan;
import dev.skipstone.sigma.HuntOptions;
import dev.skipstone.sigma.detect.EventTable;
import dev.skipstone.sigma.mapping.Mapping;
import dev.skipstone.sigma.plan.RuleSet;
import dev.skipstone.sigma.rule.Rule;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table, and what to look for in it. It has no {@code rules} if no mapping fits it. */
public record Target(
    String label,
    EventTable events,
    List<Rule> documents,
    @Nullable RuleSet rules,
    @Nullable Feed feed) {
  public static final List<String> OPTIONS =
      Plans.concat(List.of("indicators"), HuntOptions.OF_RULES);

  /** The {@code mapping} is asked for only if there are rules. */
  public static Target of(
      String label,
      Plan rows,
      HuntOptions options,
      Supplier<@Nullable Mapping> mapping,
      Context context) {
    List<Rule> documents = options.has("rules") ? options.rules() : List.of();
    Mapping chosen = options.has("rules") ? mapping.get() : null;
    RuleSet rules = chosen == null ? null : options.compile(documents, rows, chosen);
    return new Target(
        label,
        rules != null && rules.events().time() != null
            ? rules.events()
            : IndicatorScan.eventsOf(rows, options),
        documents,
        rules,
        options.has("indicators") ? IndicatorScan.feedOf(options, context) : null);
  }
}
