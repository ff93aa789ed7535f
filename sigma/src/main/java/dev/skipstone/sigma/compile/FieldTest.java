package dev.skipstone.sigma.compile;

import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Layout;
import dev.skipstone.io.type.ValueText;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.scan.function.text.CaseMapper;
import dev.skipstone.scan.function.text.Network;
import dev.skipstone.scan.function.text.Regex;
import dev.skipstone.sigma.mapping.FieldSource;
import dev.skipstone.sigma.rule.Condition;
import dev.skipstone.sigma.rule.Modifiers;
import dev.skipstone.sigma.yaml.Place;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles one field with its modifiers and values. Null in the result means no match. */
final class FieldTest {
  private static final Map<String, String> ORDERINGS =
      Map.of("lt", "<", "lte", "<=", "gt", ">", "gte", ">=");

  private final Condition.Test test;
  private final Modifiers modifiers;
  private final Fields fields;
  private final Build build;
  private final Place place;

  private FieldTest(Condition.Test test, Fields fields) {
    this.test = test;
    this.fields = fields;
    this.build = fields.events().build;
    this.place = test.place();
    List<String> names = new ArrayList<>(test.modifiers().names());
    if (test.field().isEmpty() && test.modifiers().among(Modifiers.POSITIONS).isEmpty()) {
      names.add("contains");
    }
    this.modifiers = new Modifiers(names);
  }

  static Expr compile(Condition.Test test, Fields fields) {
    try {
      return new FieldTest(test, fields).compile();
    } catch (SkipstoneException e) {
      throw test.place().refuse("%s", e.getMessage());
    }
  }

  private Expr compile() {
    List<Target> targets =
        test.field().isEmpty()
            ? fields.events().leaves()
            : Stream.ofNullable(fields.find(test.field(), place)).toList();
    Expr isPresent = test.field().isEmpty() ? Expr.Literal.TRUE : inAny(targets, Build::isPresent);
    if (modifiers.has("exists")) {
      return test.values().contains("true") ? isPresent : Build.not(isPresent);
    }
    List<List<String>> values =
        test.values().stream().filter(Objects::nonNull).map(this::alternatives).toList();
    List<Expr> parts = new ArrayList<>();
    if (test.values().contains(null)) {
      parts.add(Build.not(isPresent));
    }
    for (List<String> choices :
        modifiers.has("all") || values.isEmpty()
            ? values
            : List.of(values.stream().flatMap(List::stream).toList())) {
      // Values are read even for a missing column, so that a wrong one is always reported.
      UnaryOperator<Expr> matches = matcher(choices);
      parts.add(inAny(targets, value -> matches.apply(scalar(value))));
    }
    Expr matched = modifiers.has("all") ? Build.all(parts) : Build.any(parts);
    if (!modifiers.has("neq")) {
      return matched;
    }
    List<Expr> needed = new ArrayList<>(List.of(isPresent, Build.not(matched)));
    for (String other :
        modifiers.has("fieldref")
            ? values.stream().flatMap(List::stream).toList()
            : List.<String>of()) {
      needed.add(inAny(Stream.ofNullable(fields.find(other, place)).toList(), Build::isPresent));
    }
    return Build.all(needed);
  }

  private Expr inAny(List<Target> targets, UnaryOperator<Expr> ofValue) {
    return Build.any(targets.stream().map(target -> target.test(ofValue, build)).toList());
  }

  private Expr scalar(Expr value) {
    if (value.type().isNested()) {
      throw place.refuse(
          "%s is a struct or map, which cannot be compared to a value.", test.field());
    }
    return value;
  }

  /** What one value of the rule stands for in the table. */
  private List<String> alternatives(String value) {
    List<String> filled =
        modifiers.has("expand")
            ? Placeholders.fill(value, fields.events().mapping, place)
            : List.of(value);
    FieldSource source = fields.sourceOf(test.field());
    if (source == null) {
      return filled;
    }
    List<String> stored = new ArrayList<>();
    for (String asked : filled) {
      String lower = CaseMapper.lower(asked);
      List<String> translated =
          source.values().isEmpty()
              ? List.of(asked)
              : modifiers.isPlain() ? source.values().get(lower) : null;
      if (translated == null || source.exceptions().stream().anyMatch(lower::contains)) {
        throw place.refuse(
            "The mapping %s cannot say what this value of %s is in the table.",
            fields.events().mapping.name(), test.field());
      }
      stored.addAll(translated);
    }
    return stored;
  }

  private UnaryOperator<Expr> matcher(List<String> choices) {
    if (!modifiers.has("re")
        && !modifiers.has("cidr")
        && !modifiers.has("fieldref")
        && !modifiers.comparesNumbers()) {
      List<Glob> globs =
          choices.stream()
              .flatMap(choice -> Glob.parse(choice).modified(modifiers.names(), place).stream())
              .map(glob -> modifiers.has("cased") ? glob : glob.lower())
              .toList();
      return value -> matchesText(value, globs);
    }
    List<UnaryOperator<Expr>> each =
        choices.stream()
            .map(
                choice ->
                    modifiers.has("re")
                        ? regex(choice)
                        : modifiers.has("cidr")
                            ? network(choice)
                            : modifiers.has("fieldref") ? reference(choice) : number(choice))
            .toList();
    return value -> Build.any(each.stream().map(one -> one.apply(value)).toList());
  }

  /**
   * Whole values become one set, on the column itself where case cannot matter, so that they prune.
   */
  private Expr matchesText(Expr value, List<Glob> globs) {
    boolean isText = !value.type().isNumeric() && value.type() != Primitive.BOOLEAN;
    Expr text = folded(value);
    Map<Expr, List<Expr>> sets = new LinkedHashMap<>();
    List<Expr> tests = new ArrayList<>();
    for (Glob glob : globs) {
      String plain = glob.plain();
      if (plain == null) {
        tests.add(glob.test(text));
      } else if (isText) {
        boolean isCaseless = plain.chars().allMatch(c -> c < 128 && !Character.isLetter(c));
        sets.computeIfAbsent(isCaseless ? build.asText(value) : text, key -> new ArrayList<>())
            .add(Build.text(plain));
      } else {
        Object typed = typed(plain, value.type());
        if (typed != null) {
          sets.computeIfAbsent(value, key -> new ArrayList<>())
              .add(new Expr.Literal(typed, value.type(), true));
        }
      }
    }
    sets.forEach((operand, members) -> tests.add(0, build.in(operand, members)));
    return Build.any(tests);
  }

  /**
   * The number or boolean that a value spells, or null. A cast would also round, and take t for
   * true.
   */
  private static @Nullable Object typed(String text, DataType type) {
    Object value = ValueText.tryParse(text, type, ZoneOffset.UTC);
    if (value == null) {
      return null;
    }
    String spelt = ValueText.format(value, type, ZoneOffset.UTC);
    boolean isSame =
        spelt.equalsIgnoreCase(text)
            || (type.isInteger()
                ? text.matches("0[xX]\\p{XDigit}+")
                : type.isNumeric() && Objects.equals(real(spelt), real(text)));
    return isSame ? value : null;
  }

  private static @Nullable Object real(String text) {
    return ValueText.tryParse(text, Primitive.DOUBLE, ZoneOffset.UTC);
  }

  private Expr folded(Expr value) {
    return modifiers.has("cased") ? build.asText(value) : Build.lower(build.asText(value));
  }

  private UnaryOperator<Expr> regex(String written) {
    String flags =
        String.join(
            "", modifiers.names().stream().filter(Modifiers.REGEX_FLAGS::contains).toList());
    String source =
        (flags.isEmpty() ? "" : "(?" + flags + ")")
            + (modifiers.has("startswith")
                ? "\\A(?:" + written + ")"
                : modifiers.has("endswith") ? "(?:" + written + ")\\z" : written);
    Regex.compile(source, "", false);
    return value -> Build.test("regexp_matches", build.asText(value), Build.text(source));
  }

  private UnaryOperator<Expr> network(String range) {
    Network.parse(range);
    return value -> build.call("ip_in_cidr", build.asText(value), Build.text(range));
  }

  private UnaryOperator<Expr> reference(String field) {
    Target other = fields.find(field, place);
    String function =
        modifiers.has("contains")
            ? "contains"
            : modifiers.has("startswith")
                ? "starts_with"
                : modifiers.has("endswith") ? "ends_with" : "=";
    if (other != null && !other.lists().isEmpty()) {
      throw place.refuse("%s is within a list, so fieldref cannot name it.", field);
    }
    return value ->
        other == null
            ? Expr.Literal.FALSE
            : build.call(function, folded(value), folded(scalar(other.value())));
  }

  private UnaryOperator<Expr> number(String written) {
    Expr limit;
    if (typed(written, Primitive.BIGINT) instanceof Long whole) {
      limit = Build.number(whole);
    } else if (real(written) instanceof Double real && Double.isFinite(real)) {
      limit = Build.number(real);
    } else {
      throw place.refuse(
          "Expected a number for %s, but found '%s'.", test.field(), ValueText.abbreviate(written));
    }
    String comparison = modifiers.among(Modifiers.ORDERINGS).map(ORDERINGS::get).orElse("=");
    Optional<String> part = modifiers.among(Modifiers.DATE_PARTS);
    return value -> {
      if (part.isPresent()) {
        return build.call(
            comparison, build.call(part.get(), fields.events().asWritten(value, place)), limit);
      }
      if (!value.type().isNumeric()
          && value.type() != Primitive.VARCHAR
          && !test.field().isEmpty()) {
        throw place.refuse(
            "%s is %s, which cannot be compared to a number.", test.field(), value.type());
      }
      Expr number =
          value.type().isNumeric() ? value : build.tryCast(build.asText(value), Primitive.DOUBLE);
      Expr compared = build.call(comparison, number, limit);
      // SQL puts NaN above every number.
      return number.type().layout() == Layout.DOUBLE && comparison.startsWith(">")
          ? Build.all(List.of(compared, build.call("<>", number, Build.number(Double.NaN))))
          : compared;
    };
  }
}
