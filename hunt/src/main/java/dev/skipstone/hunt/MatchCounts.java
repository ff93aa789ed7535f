package dev.skipstone.hunt;

import dev.skipstone.Result;
import dev.skipstone.ResultBatches;
import dev.skipstone.io.type.Field;
import dev.skipstone.sigma.rule.Rule;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Counts the matches of each rule and indicator as they stream past. */
final class MatchCounts {
  private static final String NONE = "-";
  private static final int MOST_INDICATORS_LISTED = 50;

  /** What matched. An indicator has its kind in place of a level, and no author. */
  private record Finding(boolean isRule, String level, String name, String author, String id) {}

  private final Map<Finding, Long> counts = new HashMap<>();

  void watch(Result matches, int ownColumns) {
    List<String> own = matches.columns().stream().map(Field::name).limit(ownColumns).toList();
    new ResultBatches(matches)
        .observe(
            batch -> {
              for (int row = 0; row < batch.size(); row++) {
                int at = row;
                UnaryOperator<String> value =
                    name ->
                        own.contains(name)
                            ? Objects.toString(batch.column(own.indexOf(name)).get(at), NONE)
                            : NONE;
                counts.merge(findingOf(value), 1L, Long::sum);
              }
            });
  }

  /** Output for people has no {@code rule_id} or {@code indicator}, but puts them in the title. */
  private static Finding findingOf(UnaryOperator<String> value) {
    String name =
        Stream.of("title", "rule_id", "indicator")
            .map(value)
            .filter(text -> !text.equals(NONE))
            .findFirst()
            .orElse(NONE);
    boolean isRule = value.apply("kind").equals(NONE);
    return new Finding(
        isRule,
        value.apply(isRule ? "level" : "kind"),
        name,
        value.apply("author"),
        value.apply("rule_id"));
  }

  long rules() {
    return counts.keySet().stream().filter(Finding::isRule).count();
  }

  long indicators() {
    return counts.size() - rules();
  }

  /** The most severe rules first, then the most frequent, and then the commonest indicators. */
  List<String> lines() {
    Comparator<Map.Entry<Finding, Long>> order =
        Comparator.<Map.Entry<Finding, Long>, Boolean>comparing(each -> each.getKey().isRule)
            .thenComparingInt(each -> Rule.Header.LEVELS.indexOf(each.getKey().level))
            .thenComparing(Map.Entry::getValue)
            .reversed()
            .thenComparing(each -> each.getKey().toString());
    return counts.entrySet().stream()
        .sorted(order)
        .limit(rules() + MOST_INDICATORS_LISTED)
        .map(
            each ->
                String.format(
                        Locale.ROOT,
                        "%,9d  %-13s  %s",
                        each.getValue(),
                        each.getKey().level,
                        each.getKey().name)
                    + (each.getKey().isRule ? ", by " + each.getKey().author : ""))
        .toList();
  }
}
