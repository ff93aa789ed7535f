package dev.skipstone.sigma.rule;

import dev.skipstone.sigma.yaml.RuleException;
import dev.skipstone.sigma.yaml.SourceLine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One document of a rule file. */
public sealed interface Rule {
  Header header();

  /**
   * What every document says of itself.
   *
   * @param id its id, or else its name, or else its title or file
   */
  record Header(
      String id,
      @Nullable String name,
      @Nullable String title,
      @Nullable String level,
      @Nullable String author,
      List<String> tags,
      @Nullable String description,
      List<String> falsePositives,
      List<String> references,
      SourceLine place) {
    /** From the least severe. */
    public static final List<String> LEVELS =
        List.of("informational", "low", "medium", "high", "critical");

    /** Compares to a position in {@link #LEVELS}, or -1. A misspelt level does not hide a rule. */
    public boolean isAtLeast(int least) {
      return level == null ? least < 0 : !LEVELS.subList(0, Math.max(0, least)).contains(level);
    }

    public boolean isCalled(String reference) {
      return reference.equalsIgnoreCase(id) || reference.equals(name);
    }
  }

  /** Matches single events. The log source has up to a category, a product and a service. */
  record Detection(Header header, Map<String, String> logSource, Condition condition)
      implements Rule {}

  /** A further condition for the listed rules of a log source, or if none is listed for all. */
  record Filter(
      Header header, Map<String, String> logSource, List<String> rules, Condition condition)
      implements Rule {
    public boolean appliesTo(Detection rule) {
      return rule.logSource().entrySet().containsAll(logSource.entrySet())
          && (rules.isEmpty() || rules.stream().anyMatch(rule.header()::isCalled));
    }
  }

  /**
   * Matches the events of other rules that are close in time.
   *
   * @param aliases for each alias, the field that it is in each rule
   * @param limits SQL's comparisons, each with the number that the measure is compared to
   * @param fields those of the condition
   * @param fraction the percentile, from 0 to 1; null to measure how common an event's value is
   */
  record Correlation(
      Header header,
      CorrelationType type,
      List<String> rules,
      List<String> groupBy,
      Map<String, Map<String, String>> aliases,
      Duration timespan,
      Map<String, Double> limits,
      List<String> fields,
      @Nullable Double fraction,
      boolean generates)
      implements Rule {}

  /** A document or file that could not be read. */
  record Unreadable(Header header, RuleException refusal) implements Rule {}
}
