package dev.skipstone.sigma.compile;

import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.scan.function.Functions;
import dev.skipstone.sigma.mapping.FieldSource;
import dev.skipstone.sigma.mapping.LogSource;
import dev.skipstone.sigma.mapping.Mapping;
import dev.skipstone.sigma.yaml.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of one log source, as values of the table. */
record Fields(
    Events events,
    Map<String, FieldSource> own,
    Map<String, FieldSource> shared,
    boolean areColumns) {
  static Fields of(LogSource source, Events events) {
    return new Fields(events, source.fields(), events.mapping.fields(), false);
  }

  /** For a mapping's own filters, which name columns. */
  static Fields columnsOf(Events events) {
    return new Fields(events, Map.of(), Map.of(), true);
  }

  @Nullable FieldSource sourceOf(String field) {
    return own.containsKey(field) ? own.get(field) : shared.get(field);
  }

  /** The field's value, or null if the table lacks it and the mapping takes that for null. */
  @Nullable Target find(String field, Place place) {
    FieldSource source = areColumns ? FieldSource.of(List.of(field)) : sourceOf(field);
    Mapping mapping = events.mapping;
    if (source == null) {
      // Only the very name counts under a strict mapping: Windows' Status is not OCSF's status.
      Target column = events.find(field, !mapping.isStrict());
      if (column == null && mapping.isStrict()) {
        throw place.refuse(
            "The mapping %s has no field %s for this log source.", mapping.name(), field);
      }
      return column;
    }
    if (source.columns().isEmpty()) {
      throw place.refuse("The mapping %s has nothing that stands for %s.", mapping.name(), field);
    }
    Target target = first(source.columns(), field, place);
    if (source.prefix() == null && source.fallback() == null) {
      return target;
    }
    List<Expr> choices = new ArrayList<>();
    Target prefix = source.prefix() == null ? null : first(List.of(source.prefix()), field, place);
    Target fallback =
        source.fallback() == null ? null : first(List.of(source.fallback()), field, place);
    Build build = events.build;
    if (target != null && prefix != null) {
      choices.add(
          build.call(
              "||",
              build.call("||", text(prefix, field, place), Build.text(source.separator())),
              text(target, field, place)));
    }
    Stream.of(target, fallback)
        .filter(Objects::nonNull)
        .forEach(choice -> choices.add(text(choice, field, place)));
    return choices.isEmpty()
        ? null
        : Target.of(Functions.call("coalesce", choices, build.context()));
  }

  /** A field that is used whole, as text; null throughout if it is missing. */
  Expr text(String field, Place place) {
    Target target = find(field, place);
    return target == null
        ? new Expr.Literal(null, DataType.Primitive.VARCHAR)
        : text(target, field, place);
  }

  private Expr text(Target target, String field, Place place) {
    if (!target.lists().isEmpty()) {
      throw place.refuse("%s is within a list, but one value is needed here.", field);
    }
    return events.build.asText(target.value());
  }

  private @Nullable Target first(List<String> paths, String field, Place place) {
    for (String path : paths) {
      Target found = events.find(path, true);
      if (found != null) {
        return found;
      }
    }
    if (areColumns || events.mapping.isStrict()) {
      throw place.refuse(
          "The table has no column %s, which %s needs.",
          String.join(" or ", paths), areColumns ? "the log source" : field);
    }
    return null;
  }
}
