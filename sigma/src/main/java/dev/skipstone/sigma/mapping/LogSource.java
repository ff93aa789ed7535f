package dev.skipstone.sigma.mapping;

import dev.skipstone.sigma.rule.Condition;
import dev.skipstone.sigma.rule.RuleParser;
import dev.skipstone.sigma.rule.Searches;
import dev.skipstone.sigma.yaml.Yaml;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The events of one kind, and their fields.
 *
 * @param match what a rule's log source must include
 * @param isExact whether it must also include nothing else
 * @param only fields that a rule must confine to these values, as the table has no other events
 * @param filters searches, of which the first whose columns the table has is taken
 * @param filterFields the fields that those name; none if they name columns
 */
public record LogSource(
    Map<String, String> match,
    boolean isExact,
    Map<String, List<String>> only,
    List<Condition> filters,
    FieldSources filterFields,
    FieldSources fields) {

  static final LogSource EVERYTHING =
      new LogSource(
          Map.of(),
          false,
          Map.of(),
          List.of(Condition.all(List.of())),
          FieldSources.NONE,
          FieldSources.NONE);

  static LogSource read(Yaml entry) {
    entry.allowOnly("match", "exact", "only", "where", "otherwise", "fields");
    entry.find("match").ifPresent(match -> match.allowOnly("category", "product", "service"));
    Map<String, List<String>> only = new LinkedHashMap<>();
    entry.entries("only").forEach((field, values) -> only.put(field, values.texts()));
    List<Condition> filters = new ArrayList<>();
    filters.add(entry.find("where").map(Searches::read).orElse(Condition.all(List.of())));
    entry.find("otherwise").map(Searches::read).ifPresent(filters::add);
    return new LogSource(
        entry.find("match").map(RuleParser::logSource).orElse(Map.of()),
        entry.find("exact").map(Yaml::truth).orElse(false),
        only,
        filters,
        FieldSources.NONE,
        FieldSources.read(entry));
  }

  /** With the fields of its whole mapping. If those cover every name, its filters name them too. */
  LogSource within(FieldSources common) {
    return new LogSource(
        match,
        isExact,
        only,
        filters,
        common.areComplete() ? common : FieldSources.NONE,
        common.under(fields));
  }

  /** With fields that take the place of its own. */
  LogSource overriddenBy(FieldSources others) {
    FieldSources filtering = filterFields.areComplete() ? filterFields.under(others) : filterFields;
    return new LogSource(match, isExact, only, filters, filtering, fields.under(others));
  }

  boolean isFor(Map<String, String> logSource) {
    return isExact ? logSource.equals(match) : logSource.entrySet().containsAll(match.entrySet());
  }

  boolean covers(Condition condition) {
    return only.entrySet().stream()
        .allMatch(limit -> confines(condition, limit.getKey(), limit.getValue()));
  }

  private static boolean confines(Condition condition, String field, List<String> values) {
    if (condition instanceof Condition.All all) {
      return all.operands().stream().anyMatch(operand -> confines(operand, field, values));
    }
    if (condition instanceof Condition.Any any) {
      return any.operands().stream().allMatch(operand -> confines(operand, field, values));
    }
    return condition instanceof Condition.Test test
        && test.field().equalsIgnoreCase(field)
        && test.modifiers().names().isEmpty()
        && test.values().stream().allMatch(value -> value != null && values.contains(value));
  }
}
