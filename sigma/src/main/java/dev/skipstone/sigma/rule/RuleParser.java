package dev.skipstone.sigma.rule;

import dev.skipstone.core.value.ValueText;
import dev.skipstone.io.type.DataType;
import dev.skipstone.sigma.rule.Rule.Header;
import dev.skipstone.sigma.yaml.RuleException;
import dev.skipstone.sigma.yaml.SourceLine;
import dev.skipstone.sigma.yaml.Yaml;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads one document. */
public final class RuleParser {
  /** Each has a bit of a positive long. */
  private static final int MOST_CORRELATED = 63;

  private static final Map<String, String> COMPARISONS =
      Map.of("gt", ">", "gte", ">=", "lt", "<", "lte", "<=", "eq", "=", "neq", "<>");

  private RuleParser() {}

  static Rule parse(Yaml document) {
    Header header = anonymous(document.place());
    try {
      header = header(document);
      if (document.find("action").isPresent()) {
        throw document
            .get("action")
            .place()
            .refuse(
                "Collections with action are no longer part of Sigma. Write each rule out in full.");
      }
      if (Stream.of("detection", "correlation", "filter")
              .filter(key -> document.find(key).isPresent())
              .count()
          > 1) {
        throw document
            .place()
            .refuse(
                "A document has only one of detection, correlation and filter. Put --- between documents, and check the indentation.");
      }
      if (document.find("correlation").isPresent()) {
        return correlation(header, document);
      }
      Map<String, String> logSource =
          document.find("logsource").map(RuleParser::logSource).orElse(Map.of());
      if (document.find("filter").isPresent()) {
        Yaml filter = document.get("filter");
        List<String> rules = filter.get("rules").texts();
        return new Rule.Filter(
            header,
            logSource,
            rules.equals(List.of("any")) ? List.of() : rules,
            ConditionParser.parse(filter, Set.of("rules")));
      }
      return new Rule.Detection(
          header, logSource, ConditionParser.parse(document.get("detection"), Set.of()));
    } catch (RuleException refusal) {
      return new Rule.Unreadable(header, refusal);
    }
  }

  static Header anonymous(SourceLine place) {
    return new Header(
        place.file().replaceFirst(".*[/\\\\]", ""),
        null,
        null,
        null,
        null,
        List.of(),
        null,
        List.of(),
        List.of(),
        place);
  }

  /** The category, product and service, in lower case. */
  public static Map<String, String> logSource(Yaml source) {
    Map<String, String> parts = new LinkedHashMap<>();
    for (String key : List.of("category", "product", "service")) {
      source.find(key).ifPresent(value -> parts.put(key, value.text().toLowerCase(Locale.ROOT)));
    }
    return parts;
  }

  private static Header header(Yaml document) {
    Optional<String> name = document.find("name").map(Yaml::text);
    Optional<String> title = document.find("title").map(Yaml::text);
    return new Header(
        document
            .find("id")
            .map(Yaml::text)
            .or(() -> name)
            .or(() -> title)
            .orElseGet(() -> anonymous(document.place()).id()),
        name.orElse(null),
        title.orElse(null),
        document.find("level").map(level -> level.text().toLowerCase(Locale.ROOT)).orElse(null),
        document.find("author").map(authors -> String.join(", ", authors.texts())).orElse(null),
        document.texts("tags"),
        remarks(document, "description").stream()
            .reduce((first, next) -> first + "\n" + next)
            .orElse(null),
        remarks(document, "falsepositives"),
        remarks(document, "references"),
        document.place());
  }

  /** These only explain a match, so one of another shape is no reason to refuse the rule. */
  private static List<String> remarks(Yaml document, String key) {
    return document.items(key).stream()
        .map(item -> item.prose().strip())
        .filter(text -> !text.isEmpty())
        .toList();
  }

  private static Rule correlation(Header header, Yaml document) {
    Yaml body = document.get("correlation");
    body.allowOnly("type", "rules", "group-by", "timespan", "condition", "aliases", "generate");
    CorrelationType type = type(body.get("type"));
    List<String> rules = body.get("rules").texts();
    if (rules.isEmpty() || rules.size() > MOST_CORRELATED) {
      throw body.get("rules")
          .place()
          .refuse("A correlation takes from 1 to %d rules.", MOST_CORRELATED);
    }
    Map<String, Map<String, String>> aliases = new HashMap<>();
    body.entries("aliases")
        .forEach(
            (alias, fields) -> {
              Map<String, String> byRule = new HashMap<>();
              fields.entries().forEach((rule, field) -> byRule.put(rule, field.text()));
              aliases.put(alias, byRule);
            });

    Yaml condition =
        type.isTemporal() ? body.find("condition").orElse(null) : body.get("condition");
    Map<String, Double> everyRule = Map.of(">=", (double) rules.size());
    Map<String, Double> limits = condition == null ? everyRule : limits(condition, type);
    if (type == CorrelationType.TEMPORAL_ORDERED
        && !limits.equals(everyRule)
        && !limits.equals(Map.of("=", (double) rules.size()))) {
      throw body.get("condition")
          .place()
          .refuse(
              "temporal_ordered needs all of its rules in order, so its condition cannot ask for another number.");
    }
    return new Rule.Correlation(
        header,
        type,
        rules,
        body.texts("group-by"),
        aliases,
        timespan(body.get("timespan")),
        limits,
        type.takesField() ? fields(body.get("condition").get("field"), type) : List.of(),
        type == CorrelationType.VALUE_PERCENTILE
            ? body.get("condition").find("percentile").map(RuleParser::fraction).orElse(null)
            : Double.valueOf(0.5),
        body.find("generate").or(() -> document.find("generate")).map(Yaml::truth).orElse(false));
  }

  private static Duration timespan(Yaml span) {
    return Timespan.parse(span.text())
        .orElseThrow(
            () ->
                span.place()
                    .refuse(
                        "'%s' is no timespan. Write a number and s, m, h, d or w, as in 5m.",
                        span.text()));
  }

  /** Only distinct values can be counted over several fields together. */
  private static List<String> fields(Yaml field, CorrelationType type) {
    return type == CorrelationType.VALUE_COUNT && !field.items().isEmpty()
        ? field.texts()
        : List.of(field.text());
  }

  private static CorrelationType type(Yaml name) {
    return Stream.of(CorrelationType.values())
        .filter(type -> type.toString().equals(name.text()))
        .findFirst()
        .orElseThrow(
            () ->
                name.place()
                    .refuse(
                        "There is no correlation type %s. The types are %s.",
                        name.text(), List.of(CorrelationType.values())));
  }

  private static Map<String, Double> limits(Yaml condition, CorrelationType type) {
    Map<String, Double> limits = new LinkedHashMap<>();
    condition
        .entries()
        .forEach(
            (key, value) -> {
              String comparison = COMPARISONS.get(key);
              if (comparison != null) {
                limits.put(comparison, number(value));
              } else if (!(key.equals("field") && type.takesField())
                  && !(key.equals("percentile") && type == CorrelationType.VALUE_PERCENTILE)) {
                throw value.place().refuse("The condition of %s takes no %s.", type, key);
              }
            });
    if (limits.isEmpty()) {
      throw condition.place().refuse("The condition needs gt, gte, lt, lte, eq or neq.");
    }
    return limits;
  }

  private static double fraction(Yaml percentile) {
    double percent = number(percentile);
    if (percent < 0 || percent > 100) {
      throw percentile.place().refuse("A percentile is from 0 to 100.");
    }
    return percent / 100;
  }

  private static double number(Yaml value) {
    if (ValueText.tryParse(value.text(), DataType.Primitive.DOUBLE, ZoneOffset.UTC)
            instanceof Double number
        && Double.isFinite(number)) {
      return number;
    }
    throw value.place().refuse("Expected a number, but found '%s'.", value.text());
  }
}
