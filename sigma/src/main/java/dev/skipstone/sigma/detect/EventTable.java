package dev.skipstone.sigma.detect;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.core.value.VariantView.Mode;
import dev.skipstone.core.vector.VariantTexts;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.sigma.mapping.Mapping;
import dev.skipstone.sigma.yaml.SourceLine;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table under a mapping: its columns by path, and the time of its events. */
public final class EventTable {
  private static final Map<String, Long> NANOS_PER_UNIT =
      Map.of("s", 1_000_000_000L, "ms", 1_000_000L, "us", 1_000L, "ns", 1L);

  private final Plan table;
  private final Mapping mapping;
  private final SigmaExprs build;
  private final List<Column> columns;
  private final DataType.Struct type;

  /** In a table of raw logs, the column that holds the events. */
  private final @Nullable Column raw;

  private final List<Expr> period = new ArrayList<>();

  /** The times are in microseconds since 1970, and {@code until} itself is left out. */
  public EventTable(
      Plan table, Mapping mapping, @Nullable Long since, @Nullable Long until, Context context) {
    this.table = table;
    this.mapping = mapping;
    this.build = new SigmaExprs(context);
    this.columns = table.outputs();
    this.type = new DataType.Struct(columns.stream().map(Column::field).toList());
    int event = type.indexOf("event");
    this.raw =
        event >= 0
                && columns.get(event).type() == Primitive.VARIANT
                && type.indexOf("filename") >= 0
            ? columns.get(event)
            : null;
    if (since != null) {
      period.add(from(since));
    }
    if (until != null) {
      period.add(SigmaExprs.test(Expr.Call.NOT, from(until)));
    }
  }

  private EventTable(EventTable other, Plan rows) {
    this.table = rows;
    this.mapping = other.mapping;
    this.build = other.build;
    this.columns = other.columns;
    this.type = other.type;
    this.raw = other.raw;
    this.period.addAll(other.period);
  }

  /** The same for other rows with the very same columns, such as some of these. */
  public EventTable over(Plan rows) {
    return new EventTable(this, rows);
  }

  /** The same for only the events from one instant up to another. */
  public EventTable between(long since, long until) {
    EventTable narrower = over(table);
    narrower.period.addAll(List.of(from(since), SigmaExprs.test(Expr.Call.NOT, from(until))));
    return narrower;
  }

  public Plan table() {
    return table;
  }

  public SigmaExprs build() {
    return build;
  }

  public Mapping mapping() {
    return mapping;
  }

  /** The rows that are within the times and meet a condition. */
  public Plan where(Expr condition) {
    Expr all = SigmaExprs.all(List.of(SigmaExprs.all(period), condition));
    return all.equals(Expr.Literal.TRUE) ? table : new Plan.Filter(table, all);
  }

  /** A raw event, or else the whole row as a struct. */
  public Expr event() {
    return raw != null ? raw : new Expr.Call("row", List.copyOf(columns), type);
  }

  /** Whether the table's own columns include one, which they do not for what a raw event holds. */
  boolean hasColumn(String name) {
    return type.indexOf(name) >= 0;
  }

  /** The value at a dotted path, or null. A dot may also be part of a name, or of a map's key. */
  @Nullable EventValue find(String path, boolean inAnyCase) {
    if (raw != null && !path.equals("time") && !path.startsWith(raw.name() + ".")) {
      return inVariant(EventValue.of(raw), path);
    }
    return member(type, index -> EventValue.of(columns.get(index)), path, inAnyCase);
  }

  private @Nullable EventValue member(
      DataType.Struct struct, IntFunction<EventValue> members, String path, boolean inAnyCase) {
    List<EventValue> found = new ArrayList<>();
    for (int end = path.length(); end > 0; end = path.lastIndexOf('.', end - 1)) {
      for (int index : spellings(struct, path.substring(0, end), inAnyCase)) {
        EventValue member = members.apply(index).elements();
        Stream.ofNullable(
                end == path.length()
                    ? whole(member)
                    : below(member, path.substring(end + 1), inAnyCase))
            .forEach(found::add);
      }
    }
    return found.isEmpty() ? null : firstPresent(found);
  }

  /** Where rows spell a field in several ways, each way is a column that is null in the others. */
  private EventValue firstPresent(List<EventValue> ways) {
    EventValue best = ways.get(0);
    List<Expr> values =
        ways.stream()
            .filter(way -> way.lists().equals(best.lists()) && !way.value().type().isNested())
            .map(EventValue::value)
            .toList();
    return values.size() < 2 || best.value().type().isNested()
        ? best
        : best.at(build.call("coalesce", values.stream().map(build::asText).toArray(Expr[]::new)));
  }

  /** The fields with a name, its exact spelling first. A twin in another case has a suffix. */
  private static List<Integer> spellings(DataType.Struct struct, String name, boolean inAnyCase) {
    int first = struct.indexOf(name);
    List<Integer> found = new ArrayList<>();
    for (int i = 0; first < 0 && i < struct.children().size(); i++) {
      if ("".equals(VariantTexts.after(struct.children().get(i).name(), name, inAnyCase))) {
        found.add(i);
      }
    }
    for (int i = first; first >= 0 && i < struct.children().size(); i++) {
      String spelled = struct.children().get(i).name();
      boolean isTwin =
          spelled.regionMatches(true, 0, name, 0, name.length())
              && !spelled.startsWith(struct.children().get(first).name())
              && spelled.substring(name.length()).matches("_\\d+");
      if ((i == first || isTwin) && (inAnyCase || spelled.startsWith(name))) {
        found.add(spelled.startsWith(name) ? 0 : found.size(), i);
      }
    }
    return found;
  }

  private EventValue whole(EventValue found) {
    return found.value().type() == Primitive.VARIANT ? inVariant(found, "") : found;
  }

  private EventValue inVariant(EventValue parent, String path) {
    return parent.textsAt(List.of(path));
  }

  private @Nullable EventValue below(EventValue parent, String path, boolean inAnyCase) {
    Expr value = parent.value();
    if (value.type() instanceof DataType.Struct struct) {
      return member(struct, index -> parent.at(new Expr.FieldOf(value, index)), path, inAnyCase);
    }
    if (value.type() == Primitive.VARCHAR) {
      return inVariant(parent.at(build.call("try_parse_json", value)), path);
    }
    return value.type() == Primitive.VARIANT || value.type() instanceof DataType.MapOf
        ? inVariant(parent.at(build.tryCast(value, Primitive.VARIANT)), path)
        : null;
  }

  /** Every value that a keyword could be in. */
  List<EventValue> leaves() {
    List<EventValue> leaves = new ArrayList<>();
    (raw == null ? columns : List.of(raw))
        .forEach(column -> addLeaves(EventValue.of(column), leaves));
    return leaves;
  }

  private void addLeaves(EventValue parent, List<EventValue> leaves) {
    EventValue target = parent.elements();
    DataType kind = target.value().type();
    if (kind instanceof DataType.MapOf) {
      addLeaves(target.at(build.call("map_values", target.value())), leaves);
    } else if (kind instanceof DataType.Struct) {
      for (int i = 0; i < kind.children().size(); i++) {
        addLeaves(target.at(new Expr.FieldOf(target.value(), i)), leaves);
      }
    } else if (kind == Primitive.VARIANT) {
      for (Mode part : List.of(Mode.SHARED_TEXTS, Mode.OTHER_TEXTS)) {
        addLeaves(
            target.at(new Expr.ViewOf(target.value(), VariantView.ofTexts(part, List.of()))),
            leaves);
      }
    } else if (kind != Primitive.NULL) {
      leaves.add(target);
    }
  }

  /** Each event's instant, or null if the table does not tell; {@link #whyNoTime} says why. */
  public @Nullable Expr time() {
    Expr stored = storedTime();
    return stored == null ? null : instantOf(stored);
  }

  private Expr instantOf(Expr stored) {
    if (!stored.type().isNumeric()) {
      return build.tryCast(stored, Primitive.TIMESTAMPTZ);
    }
    long nanos = nanosPerUnit();
    if (!stored.type().isInteger()) {
      Expr micros =
          build.call(
              "*", build.tryCast(stored, Primitive.DOUBLE), SigmaExprs.number(nanos / 1000.0));
      return build.call("make_timestamptz", build.tryCast(micros, Primitive.BIGINT));
    }
    Expr whole = build.tryCast(stored, Primitive.BIGINT);
    return build.call(
        "make_timestamptz",
        nanos < 1000
            ? build.call("//", whole, SigmaExprs.number(1000))
            : build.call("*", whole, SigmaExprs.number(nanos / 1000)));
  }

  /** The events at or after an instant, tested on the stored column so that its bounds prune. */
  private Expr from(long micros) {
    Expr stored = storedTime();
    if (stored == null) {
      throw ErrorCode.INVALID_ARGUMENT.error("Cannot choose events by time. %s", whyNoTime());
    }
    if (!stored.type().isInteger()) {
      return build.call(
          ">=", Objects.requireNonNull(time()), new Expr.Literal(micros, Primitive.TIMESTAMPTZ));
    }
    BigDecimal units =
        BigDecimal.valueOf(micros, -3)
            .divide(BigDecimal.valueOf(nanosPerUnit()), 0, RoundingMode.CEILING);
    return build.call(
        ">=",
        stored,
        SigmaExprs.number(
            units
                .max(BigDecimal.valueOf(Long.MIN_VALUE))
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValueExact()));
  }

  public String whyNoTime() {
    return "The table has no timestamp named "
        + String.join(" or ", mapping.time())
        + ". Give time_column, and for a number time_unit too (s, ms, us or ns).";
  }

  private @Nullable Expr storedTime() {
    boolean hasTime = raw != null && hasColumn("time") && mapping.time().contains("time");
    for (String path : hasTime ? List.of("time") : mapping.time()) {
      EventValue found = find(path, true);
      Expr value = found == null ? null : found.single(build);
      if (value != null) {
        DataType kind = value.type();
        if (kind.isTimestamp()
            || kind == Primitive.VARCHAR
            || kind == Primitive.DATE
            || (kind.isNumeric() && mapping.timeUnit() != null)) {
          return value;
        }
      }
    }
    return null;
  }

  private long nanosPerUnit() {
    Long nanos = NANOS_PER_UNIT.get(String.valueOf(mapping.timeUnit()));
    if (nanos == null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "time_unit is s, ms, us or ns, and not %s.", mapping.timeUnit());
    }
    return nanos;
  }

  /**
   * A date as it was recorded: an instant or a count since 1970 in UTC, and text without its zone.
   */
  Expr asWritten(Expr date, SourceLine place) {
    DataType kind = date.type();
    if (kind == Primitive.VARCHAR) {
      return build.tryCast(
          build.call("left", date, SigmaExprs.number("2000-01-01 00:00:00".length())),
          Primitive.TIMESTAMP);
    }
    if (kind.inMicros() == Primitive.TIMESTAMP || kind == Primitive.DATE) {
      return date;
    }
    if (!kind.isInstant() && !(kind.isNumeric() && mapping.timeUnit() != null)) {
      throw place.refuse("A part of a date cannot be taken of %s.", kind);
    }
    return build.call("timezone", SigmaExprs.text("UTC"), instantOf(date));
  }
}
