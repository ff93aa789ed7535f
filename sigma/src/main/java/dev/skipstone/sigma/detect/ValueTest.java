package dev.skipstone.sigma.detect;

import dev.skipstone.core.value.ValueText;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.text.Network;
import dev.skipstone.expr.function.text.Regex;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Layout;
import dev.skipstone.sigma.rule.Condition;
import dev.skipstone.sigma.rule.Modifiers;
import dev.skipstone.sigma.yaml.SourceLine;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Compares one value of an event to those of a rule, as the modifiers say. */
final class ValueTest {
  private static final Map<String, String> FUNCTIONS =
      Map.of(
          "lt",
          "<",
          "lte",
          "<=",
          "gt",
          ">",
          "gte",
          ">=",
          "contains",
          "contains",
          "startswith",
          "starts_with",
          "endswith",
          "ends_with");

  private final String field;
  private final Modifiers modifiers;
  private final Fields fields;
  private final SigmaExprs build;
  private final SourceLine place;

  ValueTest(Condition.Test test, Fields fields) {
    this.field = test.field();
    this.fields = fields;
    this.build = fields.events.build();
    this.place = test.place();
    List<String> names = new ArrayList<>(test.modifiers().names());
    if (field.isEmpty() && test.modifiers().among(Modifiers.POSITIONS).isEmpty()) {
      names.add("contains");
    }
    this.modifiers = new Modifiers(names);
  }

  /** The test of a value, which holds if any of the choices matches it. */
  UnaryOperator<Expr> anyOf(List<String> choices) {
    if (isOfText()) {
      List<Glob> globs =
          choices.stream()
              .flatMap(choice -> Glob.parse(choice).modified(modifiers.names(), place).stream())
              .map(glob -> modifiers.has("cased") ? glob : glob.lower())
              .toList();
      return value -> matchesText(scalar(value), globs);
    }
    List<UnaryOperator<Expr>> each = choices.stream().map(this::of).toList();
    return value -> SigmaExprs.any(each.stream().map(one -> one.apply(scalar(value))).toList());
  }

  /** Whether the rule's values are text with wildcards. */
  boolean isOfText() {
    return modifiers.among(List.of("re", "cidr", "fieldref")).isEmpty()
        && !modifiers.comparesNumbers();
  }

  private UnaryOperator<Expr> of(String choice) {
    if (modifiers.has("re")) {
      return regex(choice);
    }
    if (modifiers.has("cidr")) {
      return network(choice);
    }
    return modifiers.has("fieldref") ? reference(choice) : number(choice);
  }

  private Expr scalar(Expr value) {
    if (!value.type().isNested()) {
      return value;
    }
    if (fields.events.mapping().isStrict()) {
      throw place.refuse("%s is a struct or map, which cannot be compared to a value.", field);
    }
    // As a raw event has it. The patch drops the null fields, which are other events' keys.
    return build.asText(
        build.call("json_merge_patch", SigmaExprs.text("{}"), build.call("to_json", value)));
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
            .add(SigmaExprs.text(plain));
      } else {
        Object typed = typed(plain, value.type());
        if (typed != null) {
          sets.computeIfAbsent(value, key -> new ArrayList<>())
              .add(new Expr.Literal(typed, value.type(), true));
        }
      }
    }
    sets.forEach((operand, members) -> tests.add(0, build.in(operand, members)));
    return SigmaExprs.any(tests);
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
    return modifiers.has("cased") ? build.asText(value) : SigmaExprs.lower(build.asText(value));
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
    return value -> SigmaExprs.test("regexp_matches", build.asText(value), SigmaExprs.text(source));
  }

  private UnaryOperator<Expr> network(String range) {
    Network.parse(range);
    return value -> build.call("ip_in_cidr", build.asText(value), SigmaExprs.text(range));
  }

  private UnaryOperator<Expr> reference(String otherField) {
    Expr other = folded(fields.text(otherField, place));
    String function = modifiers.among(Modifiers.POSITIONS).map(FUNCTIONS::get).orElse("=");
    return value -> build.call(function, folded(value), other);
  }

  private UnaryOperator<Expr> number(String written) {
    Expr limit;
    if (typed(written, Primitive.BIGINT) instanceof Long whole) {
      limit = SigmaExprs.number(whole);
    } else if (real(written) instanceof Double real && Double.isFinite(real)) {
      limit = SigmaExprs.number(real);
    } else {
      throw place.refuse(
          "Expected a number for %s, but found '%s'.", field, ValueText.abbreviate(written));
    }
    String comparison = modifiers.among(Modifiers.ORDERINGS).map(FUNCTIONS::get).orElse("=");
    Optional<String> part = modifiers.among(Modifiers.DATE_PARTS);
    return value -> {
      if (part.isPresent()) {
        return build.call(
            comparison, build.call(part.get(), fields.events.asWritten(value, place)), limit);
      }
      if (!value.type().isNumeric() && value.type() != Primitive.VARCHAR && !field.isEmpty()) {
        throw place.refuse("%s is %s, which cannot be compared to a number.", field, value.type());
      }
      Expr number =
          value.type().isNumeric() ? value : build.tryCast(build.asText(value), Primitive.DOUBLE);
      // Widened to a DOUBLE, a FLOAT of 0.1 would be more than 0.1.
      Expr narrow =
          number.type() == Primitive.FLOAT ? build.tryCast(limit, Primitive.FLOAT) : limit;
      Expr compared =
          build.call(
              comparison,
              number,
              narrow instanceof Expr.Literal fitting && fitting.value() != null ? narrow : limit);
      // SQL puts NaN above every number.
      return number.type().layout() == Layout.DOUBLE && comparison.startsWith(">")
          ? SigmaExprs.all(
              List.of(compared, build.call("<>", number, SigmaExprs.number(Double.NaN))))
          : compared;
    };
  }
}
