package dev.skipstone.engine.join;

import static dev.skipstone.io.type.DataType.Primitive.BLOB;
import static dev.skipstone.io.type.DataType.Primitive.VARCHAR;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.text.TextPattern.Syntax;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A test that holds only where one text ends in another, such as {@code host = domain OR host LIKE
 * '%.' || domain}. Read backwards, the text then lies in a range, which a {@link BandIndex} finds.
 *
 * @param isPattern whether the suffix may have LIKE's wildcards
 */
record SuffixBand(Expr text, Expr suffix, boolean isPattern) {
  /** The inequalities that a test implies in this way; none for other tests. */
  static List<Expr> impliedBy(Expr test) {
    SuffixBand band = test.is(Call.EQUAL) ? null : of(test);
    return band == null ? List.of() : band.inequalities();
  }

  private static @Nullable SuffixBand of(Expr test) {
    List<Expr> operands = test.children();
    if (test.is(Call.OR)) {
      return operands.stream()
          .filter(operand -> !operand.is(Call.EQUAL))
          .map(SuffixBand::of)
          .filter(band -> band != null && operands.stream().allMatch(band::followsFrom))
          .max(Comparator.comparing(SuffixBand::isPattern))
          .orElse(null);
    }
    if (operands.size() != 2 || !(Syntax.SUFFIX.appliesTo(test) || Syntax.LIKE.appliesTo(test))) {
      return null;
    }
    Expr end = operands.get(1);
    while (end.is("||") && end.children().get(1).type() == VARCHAR) {
      end = end.children().get(1);
    }
    return new SuffixBand(operands.get(0), end, Syntax.LIKE.appliesTo(test));
  }

  private boolean followsFrom(Expr test) {
    SuffixBand other = test.is(Call.EQUAL) ? null : of(test);
    return other == null
        ? test.is(Call.EQUAL)
            && Set.copyOf(test.children()).equals(Set.copyOf(List.of(text, suffix)))
        : other.text.equals(text) && other.suffix.equals(suffix);
  }

  /** No byte of UTF-8 is 0xFF, so that ends the range. */
  private List<Expr> inequalities() {
    Expr plain =
        isPattern
            ? new Call(
                "regexp_replace",
                List.of(suffix, CallArguments.literal("(?s)^.*[%_]"), CallArguments.literal("")),
                VARCHAR)
            : suffix;
    Expr last = new Expr.Literal(new Bytes(new byte[] {-1}), BLOB);
    return List.of(
        Call.test(Call.AT_LEAST, List.of(backwards(text), backwards(plain))),
        Call.test(
            Call.LESS,
            List.of(backwards(text), new Call("||", List.of(backwards(plain), last), BLOB))));
  }

  private static Expr backwards(Expr text) {
    return new Call("reverse", List.of(new Call("encode", List.of(text), BLOB)), BLOB);
  }
}
