package dev.skipstone.hunt.report;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.sigma.rule.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Sums up alerts as they stream past, and keeps the most severe for the table of events. */
final class Findings {
  /** From the most severe. A match of an indicator has no level of its own. */
  static final List<String> LEVELS =
      List.of("critical", "high", "indicator", "medium", "low", "informational", "other");

  static final int MOST_EVENTS = 2000;

  /** Of one rule, so that a noisy one leaves room for the others. */
  static final int MOST_OF_ONE = 200;

  private static final int MOST_EVENT_CHARACTERS = 8000;

  /** A rule or an indicator. */
  record Cause(
      String id,
      String name,
      int level,
      String author,
      String description,
      List<String> falsePositives,
      List<String> references) {}

  /** One match. Its time is in microseconds. */
  record Alert(
      String id,
      Cause cause,
      @Nullable Long time,
      String table,
      String host,
      String where,
      String event) {}

  final Timeline timeline = new Timeline();
  final Map<Cause, Long> byCause = new HashMap<>();
  final Map<String, long[]> byHost = new HashMap<>();
  long count;

  private final Map<List<Object>, Cause> causes = new HashMap<>();
  private final List<List<Alert>> kept =
      LEVELS.stream().<List<Alert>>map(level -> new ArrayList<>()).toList();

  /** Takes rows in the shape of alerts. */
  void add(Batch batch, List<String> names) {
    for (int row = 0; row < batch.size(); row++) {
      int at = row;
      Function<String, @Nullable Object> value = name -> batch.column(names.indexOf(name)).get(at);
      UnaryOperator<String> text = name -> Objects.toString(value.apply(name), "");
      Cause cause =
          causes.computeIfAbsent(
              List.of(
                  text.apply("rule_id"),
                  text.apply("title"),
                  text.apply("level"),
                  text.apply("indicator")),
              key -> causeOf(value, text));
      Long time = (Long) value.apply("time");
      count++;
      timeline.add(time, cause.level);
      byHost.computeIfAbsent(text.apply("host"), host -> new long[LEVELS.size()])[cause.level]++;
      List<Alert> ofLevel = kept.get(cause.level);
      if (byCause.merge(cause, 1L, Long::sum) <= MOST_OF_ONE && ofLevel.size() < MOST_EVENTS) {
        String event = value.apply("event") instanceof Bytes variant ? EventText.of(variant) : "";
        ofLevel.add(
            new Alert(
                text.apply("alert_id"),
                cause,
                time,
                text.apply("table"),
                text.apply("host"),
                text.apply("field") + text.apply("group_key"),
                StringUtils.abbreviateMiddle(event, " … ", MOST_EVENT_CHARACTERS)));
      }
    }
  }

  private static Cause causeOf(
      Function<String, @Nullable Object> value, UnaryOperator<String> text) {
    if (value.apply("indicator") != null) {
      return new Cause(
          text.apply("kind"),
          text.apply("indicator"),
          LEVELS.indexOf("indicator"),
          "",
          "",
          List.of(),
          List.of());
    }
    int level =
        LEVELS.indexOf(
            Rule.Header.LEVELS.contains(text.apply("level")) ? text.apply("level") : "other");
    return new Cause(
        text.apply("rule_id"),
        text.apply(value.apply("title") == null ? "rule_id" : "title"),
        level,
        text.apply("author"),
        text.apply("description"),
        texts(value.apply("falsepositives")),
        texts(value.apply("references")));
  }

  private static List<String> texts(@Nullable Object list) {
    return list instanceof List<?> items ? items.stream().map(String::valueOf).toList() : List.of();
  }

  /** The most severe, and within a level by time. */
  List<Alert> events() {
    return kept.stream()
        .flatMap(
            ofLevel ->
                ofLevel.stream()
                    .sorted(
                        Comparator.comparing(
                            Alert::time, Comparator.nullsLast(Comparator.naturalOrder()))))
        .limit(MOST_EVENTS)
        .toList();
  }
}
