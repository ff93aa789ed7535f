package dev.skipstone.sigma;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.text.Spelling;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.Timestamps;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.sigma.detect.EventTable;
import dev.skipstone.sigma.detect.Recognition;
import dev.skipstone.sigma.mapping.Mapping;
import dev.skipstone.sigma.plan.RuleSet;
import dev.skipstone.sigma.rule.Rule;
import dev.skipstone.sigma.rule.RuleFiles;
import dev.skipstone.sigma.rule.Timespan;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The named arguments of a function that hunts through a table. */
public final class HuntOptions {
  /** Those that choose events by their time. */
  public static final List<String> OF_TIME = List.of("since", "until", "time_column", "time_unit");

  public static final List<String> OF_RULES =
      Plans.concat(List.of("rules", "mapping", "level"), OF_TIME);

  private final String function;
  private final Map<String, Literal> named;
  private final Context context;

  /** Fails on a name that is not {@code known}. */
  public HuntOptions(
      String function, Map<String, Literal> named, List<String> known, Context context) {
    for (String option : named.keySet()) {
      if (!known.contains(option)) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "%s has no option %s.%s Its options are %s.",
            function, option, Spelling.suggest(option, known), String.join(", ", known));
      }
    }
    this.function = function;
    this.named = named;
    this.context = context;
  }

  public boolean has(String option) {
    return named.containsKey(option);
  }

  /** Whether the mapping is left to be recognised. */
  public boolean isAuto() {
    return Objects.requireNonNullElse(text("mapping"), "auto").equals("auto");
  }

  /** Null if it is left to be recognised, and cannot be. */
  public @Nullable Mapping mappingFor(Plan table) {
    return isAuto()
        ? Recognition.of(table, context)
        : Mapping.load(Objects.requireNonNull(text("mapping")), context);
  }

  public static SkipstoneException unrecognised(String table) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "Cannot tell what kind of events %s holds. Name a mapping: %s, or a YAML file of your own. Under none, a rule's fields are column names and its log source is ignored.",
        table, String.join(", ", Mapping.BUILT_IN));
  }

  public List<Rule> rules() {
    return RuleFiles.load(paths("rules", "a file or directory of rules", "rules/"), context);
  }

  /** The rules of the level that was given, compiled for a table. */
  public RuleSet compile(List<Rule> rules, Plan table, Mapping mapping) {
    int least = leastLevel(text("level"));
    return new RuleSet(rules, header -> header.isAtLeast(least), eventsOf(table, mapping));
  }

  /** The options that choose events, as they were written. */
  public String choiceOfEvents() {
    return OF_TIME.stream()
        .filter(named::containsKey)
        .map(name -> name + "=" + Objects.requireNonNull(named.get(name)).value())
        .toList()
        .toString();
  }

  /** The events within the times that were given. */
  public EventTable eventsOf(Plan table, Mapping mapping) {
    EventTable events =
        new EventTable(
            table,
            mapping.withTime(text("time_column"), text("time_unit")),
            instant("since"),
            instant("until"),
            context);
    if (text("time_column") != null && events.time() == null) {
      throw ErrorCode.INVALID_ARGUMENT.error("%s", events.whyNoTime());
    }
    return events;
  }

  public boolean findsTime(Plan table, Mapping mapping) {
    return new EventTable(table, mapping, null, null, context).time() != null;
  }

  /** An option that must be a path or a list of them, described as in "a file of rules". */
  public List<String> paths(String option, String description, String example) {
    Object given = named.containsKey(option) ? named.get(option).value() : null;
    List<?> paths = given instanceof List<?> several ? several : Collections.singletonList(given);
    if (paths.isEmpty() || !paths.stream().allMatch(Bytes.class::isInstance)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%1$s needs %2$s, or a list of them, as in %1$s('events', %3$s => '%4$s').",
          function, description, option, example);
    }
    return paths.stream().map(String::valueOf).toList();
  }

  private static int leastLevel(@Nullable String level) {
    int position = level == null ? -1 : Rule.Header.LEVELS.indexOf(level.toLowerCase(Locale.ROOT));
    if (level != null && position < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "There is no level %s. The levels are %s.", level, String.join(", ", Rule.Header.LEVELS));
    }
    return position;
  }

  /** A timestamp, or a timespan before the statement started, in microseconds since 1970. */
  private @Nullable Long instant(String option) {
    Literal given = named.get(option);
    if (given == null || given.value() == null) {
      return null;
    }
    Optional<Duration> ago =
        Timespan.parse(given.value() instanceof Bytes text ? text.toString() : "");
    if (ago.isPresent()) {
      return Timestamps.of(context.started().minus(ago.get()));
    }
    if (Functions.cast(given, Primitive.TIMESTAMPTZ, true, context) instanceof Literal literal
        && literal.value() instanceof Long micros) {
      return micros;
    }
    throw ErrorCode.INVALID_ARGUMENT.error(
        "%s takes a timestamp such as '2026-03-01 12:00', or a timespan such as '7d', but got %s.",
        option, given.value());
  }

  private @Nullable String text(String option) {
    Literal given = named.get(option);
    if (given == null || given.value() == null) {
      return null;
    }
    if (given.type() != Primitive.VARCHAR) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s takes text in single quotes, but got %s.", option, given.type());
    }
    return given.value().toString();
  }
}
