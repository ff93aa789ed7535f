package dev.skipstone.expr.eval;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.RowFlags;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.Comparison;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.expr.function.kernel.Flattener;
import dev.skipstone.expr.function.text.TextPattern;
import dev.skipstone.expr.function.text.TextSearch;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A test of one operand against constants, a set of values or text patterns, which is null where
 * the operand is.
 */
final class ConstantMatch implements ExprNode {
  /**
   * Sets the flag of each of the first {@code size} rows, null or not, to whether it passes. The
   * flags are those of a {@link RowFlags}.
   */
  interface Loop {
    void test(FlatVector values, int size, byte[] flags);
  }

  private final ExprNode operand;
  private final Flattener flattener;
  private final Loop loop;
  private final Buffers buffers = new Buffers();
  private final RowFlags flags = new RowFlags();

  private ConstantMatch(Expr operand, Loop loop, Compiler compiler) {
    this.operand = compiler.node(operand);
    this.flattener = new Flattener(operand.type());
    this.loop = loop;
  }

  /** The expression as such a test, or null if it is none. */
  static @Nullable ConstantMatch of(Expr expression, Compiler compiler) {
    Expr.InSet in = asInSet(expression);
    if (in != null) {
      return new ConstantMatch(
          in.operand(), SetLoops.of(in.values(), in.operand().type()), compiler);
    }
    List<TextPattern> patterns = new ArrayList<>();
    Subject subject = null;
    for (Expr test : flatten(expression, Call.OR)) {
      TextPattern pattern = TextPattern.of(test);
      if (pattern == null || (subject != null && !subject.equals(new Subject(test, pattern)))) {
        return null;
      }
      subject = new Subject(test, pattern);
      patterns.add(pattern);
    }
    TextSearch search = new TextSearch(patterns, compiler.context().cache());
    return new ConstantMatch(
        Objects.requireNonNull(subject).text(),
        (values, size, passes) -> search.test((BytesVector) values, size, passes),
        compiler);
  }

  /** The operands of an AND or OR, with the patterns that can be searched for together as one. */
  static List<Expr> groupOperands(Call call) {
    boolean isOr = call.is(Call.OR);
    List<List<Expr>> groups = new ArrayList<>();
    Map<Subject, List<Expr>> bySubject = new HashMap<>();
    for (Expr operand : flatten(call, call.function())) {
      // NOT a AND NOT b is NOT (a OR b).
      Expr test = isOr ? operand : operand.is(Call.NOT) ? operand.children().get(0) : Literal.TRUE;
      TextPattern pattern = TextPattern.of(test);
      List<Expr> group =
          pattern == null
              ? new ArrayList<>()
              : bySubject.computeIfAbsent(new Subject(test, pattern), subject -> new ArrayList<>());
      if (group.isEmpty()) {
        groups.add(group);
      }
      group.add(operand);
    }
    List<Expr> operands = new ArrayList<>();
    for (List<Expr> group : groups) {
      operands.add(
          isOr || group.size() == 1
              ? Expr.or(group)
              : Call.test(
                  Call.NOT,
                  List.of(Expr.or(group.stream().map(not -> not.children().get(0)).toList()))));
    }
    return operands;
  }

  @Override
  public Vector evaluate(Batch batch, int[] rows, int count) {
    FlatVector values = flattener.flatten(operand.evaluate(batch, rows, count));
    byte[] passes = flags.forRows(count);
    loop.test(values, count, passes);
    long[] out = buffers.longs(count);
    widen(passes, count, out);
    return new LongVector(out, values.nulls(), count);
  }

  private static void widen(byte[] flags, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = flags[i];
    }
  }

  Selector selector(boolean wanted) {
    return (batch, rows, count, kept) -> {
      FlatVector values = flattener.flatten(operand.evaluate(batch, rows, count));
      loop.test(values, count, flags.forRows(count));
      if (!wanted) {
        flags.invert(count);
      }
      flags.clearNulls(values, count);
      return flags.keep(rows, count, kept);
    };
  }

  private static List<Expr> flatten(Expr expression, String connective) {
    if (!expression.is(connective)) {
      return List.of(expression);
    }
    List<Expr> operands = new ArrayList<>();
    for (Expr child : expression.children()) {
      operands.addAll(flatten(child, connective));
    }
    return operands;
  }

  static Expr.@Nullable InSet asInSet(Expr test) {
    if (!(test instanceof Call call)) {
      return test instanceof Expr.InSet set ? set : null;
    }
    if (call.children().size() != 2
        || !(call.children().get(1) instanceof Literal literal)
        || literal.type().isNested()
        || literal.type() == DataType.Primitive.INTERVAL) {
      return null;
    }
    Comparison kind = Comparison.of(call);
    return kind == null || kind == Comparison.NOT_DISTINCT || literal.value() == null
        ? null
        : new Expr.InSet(call.children().get(0), kind.valuesThatPass(literal.value()));
  }

  /** What patterns must have in common to be searched for together. */
  private record Subject(Expr text, boolean ignoresCase) {
    Subject(Expr test, TextPattern pattern) {
      this(test.children().get(0), pattern.ignoresCase());
    }
  }
}
