package dev.skipstone.sigma.detect;

import dev.skipstone.expr.Expr;
import dev.skipstone.io.type.DataType;
import dev.skipstone.sigma.mapping.FieldSource;
import dev.skipstone.sigma.mapping.FieldSource.Origin;
import dev.skipstone.sigma.mapping.FieldSources;
import dev.skipstone.sigma.mapping.Mapping;
import dev.skipstone.sigma.yaml.SourceLine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of one log source, as values of the table. */
public final class Fields {
  final EventTable events;
  private final SigmaExprs build;
  private final Mapping mapping;

  private final FieldSources sources;

  /**
   * Whether the names are those of columns, as in a mapping's own filters, which all must exist.
   */
  private final boolean namesColumns;

  private final Map<String, List<EventValue>> found = new HashMap<>();

  private Fields(EventTable events, FieldSources sources, boolean namesColumns) {
    this.events = events;
    this.build = events.build();
    this.mapping = events.mapping();
    this.sources = sources;
    this.namesColumns = namesColumns;
  }

  static Fields of(EventTable events, FieldSources sources) {
    return new Fields(events, sources, false);
  }

  /** For the search that picks a log source's events. */
  static Fields ofFilter(EventTable events, FieldSources sources) {
    return new Fields(events, sources, sources.byName().isEmpty());
  }

  /** Holds for the events that have a field. */
  public Expr isPresent(String field, SourceLine place) {
    return SigmaExprs.any(
        find(field, place).stream()
            .map(target -> target.test(SigmaExprs::isPresent, build))
            .toList());
  }

  /** A field that is used whole, as text; null throughout if it is missing. */
  public Expr text(String field, SourceLine place) {
    List<Expr> choices =
        find(field, place).stream().map(target -> text(target, field, place)).toList();
    return choices.isEmpty()
        ? new Expr.Literal(null, DataType.Primitive.VARCHAR)
        : choices.size() == 1 ? choices.get(0) : build.call(Expr.Call.COALESCE, choices);
  }

  @Nullable FieldSource sourceOf(String field) {
    return namesColumns ? FieldSource.of(field) : sources.find(field);
  }

  /**
   * The places of a field, of which at most one counts in an event. Each is tested apart, so that
   * its column prunes. There are none if the table lacks the field and the mapping takes it for
   * null.
   */
  List<EventValue> find(String field, SourceLine place) {
    return found.computeIfAbsent(field, name -> locate(name, place));
  }

  /** Columns that are all tested. Only the first must be in the table. */
  List<EventValue> columns(List<String> paths, String field, SourceLine place) {
    List<EventValue> all = new ArrayList<>();
    for (String path : paths) {
      all.addAll(
          path.equals("$")
              ? find(field, place)
              : Stream.ofNullable(events.find(path, true)).toList());
      if (mapping.isStrict() && all.isEmpty()) {
        throw place.refuse(
            "The table has no column %s, which this value of %s needs.", path, field);
      }
    }
    return all;
  }

  private List<EventValue> locate(String field, SourceLine place) {
    FieldSource source = sourceOf(field);
    if (source == null) {
      // A strict mapping matches names exactly: Windows' Status is not OCSF's status.
      EventValue column = events.find(field, !mapping.isStrict());
      if (column == null && mapping.isStrict()) {
        throw place.refuse(
            "The mapping %s has no field %s for this log source.", mapping.name(), field);
      }
      return Stream.ofNullable(column).toList();
    }
    if (source.origins().isEmpty()) {
      throw place.refuse("The mapping %s has nothing that stands for %s.", mapping.name(), field);
    }
    List<EventValue> places = new ArrayList<>();
    source
        .origins()
        .forEach(origin -> Stream.ofNullable(locate(origin, field, place)).forEach(places::add));
    List<EventValue> targets = new ArrayList<>();
    List<Expr> earlierAreNull = new ArrayList<>();
    for (EventValue target : EventValue.merged(places)) {
      targets.add(trimmed(target, source.trim()).onlyIf(SigmaExprs.all(earlierAreNull)));
      earlierAreNull.add(SigmaExprs.not(target.test(SigmaExprs::isPresent, build)));
    }
    if (targets.isEmpty() && (namesColumns || mapping.isStrict())) {
      throw place.refuse(
          "The table has no column %s, which %s needs.",
          String.join(" or ", source.origins().stream().map(this::missingColumn).toList()),
          namesColumns ? "the log source" : field);
    }
    return targets;
  }

  private @Nullable EventValue locate(Origin origin, String field, SourceLine place) {
    if (origin instanceof FieldSource.Text text) {
      return EventValue.of(SigmaExprs.text(text.value()));
    }
    if (origin instanceof FieldSource.Parts parts) {
      return joined(parts, field, place);
    }
    if (!(origin instanceof FieldSource.Join join)) {
      return events.find(((FieldSource.Column) origin).path(), true);
    }
    EventValue column = events.find(join.column(), true);
    EventValue prefix = events.find(join.prefix(), true);
    if (column == null || prefix == null) {
      return mapping.isStrict() ? null : column;
    }
    Expr value = text(column, field, place);
    Expr joined = around(text(prefix, field, place), join.separator(), value);
    return EventValue.of(build.call(Expr.Call.COALESCE, joined, value));
  }

  private @Nullable EventValue joined(FieldSource.Parts parts, String field, SourceLine place) {
    Expr nothing = SigmaExprs.text("");
    List<Expr> pieces = new ArrayList<>();
    for (FieldSource.Part part : parts.parts()) {
      List<Expr> choices =
          part.columns().stream()
              .flatMap(path -> Stream.ofNullable(events.find(path, true)))
              .map(column -> build.call("nullif", text(column, field, place), nothing))
              .toList();
      if (!choices.isEmpty()) {
        Expr value = build.call(Expr.Call.COALESCE, choices);
        pieces.add(around(around(nothing, part.before(), value), part.after(), nothing));
      }
    }
    return pieces.isEmpty()
        ? null
        : EventValue.of(build.call("nullif", build.call("concat", pieces), nothing));
  }

  /** Null if either end is. */
  private Expr around(Expr first, String between, Expr last) {
    return build.call("||", build.call("||", first, SigmaExprs.text(between)), last);
  }

  private String missingColumn(Origin origin) {
    if (origin instanceof FieldSource.Join join) {
      return events.find(join.column(), true) == null ? join.column() : join.prefix();
    }
    return origin instanceof FieldSource.Parts parts
        ? parts.parts().get(0).columns().get(0)
        : ((FieldSource.Column) origin).path();
  }

  private EventValue trimmed(EventValue target, String characters) {
    return characters.isEmpty()
        ? target
        : target.at(build.call("rtrim", build.asText(target.value()), SigmaExprs.text(characters)));
  }

  private Expr text(EventValue target, String field, SourceLine place) {
    Expr value = target.single(build);
    if (value == null || value.type().isNested()) {
      throw place.refuse(
          "%s is in a list, or is a struct or map, but one value is needed here.", field);
    }
    return build.asText(value);
  }
}
