package dev.skipstone.expr.eval;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.expr.function.text.CaseMapper;
import dev.skipstone.expr.function.text.LikePattern;
import dev.skipstone.expr.function.text.PatternSet;
import dev.skipstone.expr.function.text.TextPattern;
import dev.skipstone.expr.function.text.TextPattern.Syntax;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code which(a, b, ...)}: the positions of the conditions that are true, for thousands at once.
 *
 * <p>Each text is searched once for all of its patterns that ignore case. AND and OR then combine
 * bitmaps, so a condition whose text is absent from a batch ends at its first test. Every other
 * test is an ordinary {@link Selector}, asked only about the rows still open, and about each once.
 */
final class ConditionList implements ExprNode {
  private final Compiler compiler;
  private final Map<Expr, PatternBitmaps> texts = new LinkedHashMap<>();
  private final Map<List<Expr>, Pattern> patterns = new HashMap<>();
  private final Map<Expr, BitmapFilter> selections = new HashMap<>();
  private final BitmapFilter[] conditions;

  /** For each condition, the rows at which it holds. */
  private final long[][] holding;

  private final int[] holdingSomewhere;
  private final Buffers buffers = new Buffers();
  private int[] offsets = new int[0];
  private int[] asked = new int[0];
  private int[] kept = new int[0];

  private Batch batch = Batch.EMPTY;
  private int[] rows = new int[0];
  private long batches;

  private record Pattern(PatternBitmaps text, int number) {}

  /** {@code any_match(list, element -> ...)} on a list of texts, as that is bound. */
  private record AnyElement(Call call, Expr list, Expr.Lambda lambda) {
    static @Nullable AnyElement of(Expr test) {
      return Property.FINDS_ELEMENT.appliesTo(test)
              && test.children().get(1).equals(Literal.TRUE)
              && test.children().get(0) instanceof Call mapped
              && Lineage.TRANSFORMED.appliesTo(mapped)
              && mapped.children().get(1) instanceof Expr.Lambda lambda
              && lambda.parameters().size() == 1
              && lambda.parameters().get(0).type() == DataType.Primitive.VARCHAR
              && lambda.columns().isEmpty()
              && isHarmless(test)
          ? new AnyElement((Call) test, mapped.children().get(0), lambda)
          : null;
    }

    Expr element() {
      return lambda.parameters().get(0);
    }

    List<Expr> alternatives() {
      return lambda.body().is(Call.OR) ? lambda.body().children() : List.of(lambda.body());
    }

    /** The same with another test of the element. */
    Expr with(Expr test) {
      Expr mapped =
          call.children().get(0).withChildren(List.of(list, lambda.withChildren(List.of(test))));
      return call.withChildren(List.of(mapped, Literal.TRUE));
    }
  }

  ConditionList(Call call, Compiler compiler) {
    this.compiler = compiler;
    conditions = call.children().stream().map(this::filter).toArray(BitmapFilter[]::new);
    holding = new long[conditions.length][0];
    holdingSomewhere = new int[conditions.length];
  }

  @Override
  public Vector evaluate(Batch input, int[] inputRows, int count) {
    batch = input;
    rows = inputRows;
    batches++;
    asked = Buffers.atLeast(asked, count);
    kept = Buffers.atLeast(kept, count);
    int words = BitmapFilter.words(count);
    int held = 0;
    if (count > 0) {
      texts.values().forEach(text -> text.search(input, inputRows, count));
      for (int i = 0; i < conditions.length; i++) {
        holding[i] = holding[i].length < words ? new long[words] : holding[i];
        Arrays.fill(holding[i], 0, words, -1L);
        holding[i][words - 1] = -1L >>> -count;
        if (conditions[i].narrow(holding[i], words)) {
          holdingSomewhere[held++] = i;
        }
      }
    }
    return lists(held, count);
  }

  /** Turns a bitmap for each condition into a list for each row, by a counting sort. */
  private Vector lists(int held, int count) {
    offsets = Buffers.atLeast(offsets, count + 1);
    Arrays.fill(offsets, 0, count + 1, 0);
    for (int i = 0; i < held; i++) {
      for (int at = positions(holding[holdingSomewhere[i]], BitmapFilter.words(count), kept) - 1;
          at >= 0;
          at--) {
        offsets[kept[at]]++;
      }
    }
    for (int row = 1; row <= count; row++) {
      offsets[row] += offsets[row - 1];
    }
    long[] numbers = buffers.longs(offsets[count]);
    for (int i = held - 1; i >= 0; i--) {
      for (int at = positions(holding[holdingSomewhere[i]], BitmapFilter.words(count), kept) - 1;
          at >= 0;
          at--) {
        numbers[--offsets[kept[at]]] = holdingSomewhere[i] + 1L;
      }
    }
    return new ListVector(offsets, new LongVector(numbers, null, offsets[count]), null, count);
  }

  private static int positions(long[] bitmap, int words, int[] positions) {
    int count = 0;
    for (int word = 0; word < words; word++) {
      for (long bits = bitmap[word]; bits != 0; bits &= bits - 1) {
        positions[count++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
    }
    return count;
  }

  private BitmapFilter filter(Expr condition) {
    if (condition.is(Call.AND)) {
      return BitmapFilter.all(condition.conjuncts().stream().map(this::filter).toList());
    }
    if (condition.is(Call.OR)) {
      return anyOf(condition.children(), null);
    }
    if (isNullAsFalse(condition)) {
      return filter(condition.children().get(0));
    }
    if (condition.is(Call.NOT) && isNullAsFalse(condition.children().get(0))) {
      return BitmapFilter.except(filter(condition.children().get(0)));
    }
    return anyOf(List.of(condition), null);
  }

  /** The alternatives are tests of rows, or else of the elements of a list. */
  private BitmapFilter anyOf(List<Expr> alternatives, @Nullable AnyElement within) {
    Map<PatternBitmaps, IntStream.Builder> byText = new LinkedHashMap<>();
    List<BitmapFilter> filters = new ArrayList<>();
    for (Expr alternative : alternatives) {
      List<Pattern> searched = asPatterns(alternative, within);
      for (Pattern pattern : searched) {
        byText.computeIfAbsent(pattern.text(), text -> IntStream.builder()).add(pattern.number());
      }
      AnyElement any = within == null ? AnyElement.of(alternative) : null;
      if (any != null) {
        filters.add(anyOf(any.alternatives(), any));
      } else if (searched.isEmpty()) {
        boolean isWhole = within != null || alternatives.size() == 1;
        filters.add(isWhole ? selection(alternative, within) : filter(alternative));
      }
    }
    byText.forEach(
        (text, numbers) -> filters.add(BitmapFilter.matching(text, numbers.build().toArray())));
    return BitmapFilter.any(filters);
  }

  /** The patterns of which one matches just when the test is true, or none if there are no such. */
  private List<Pattern> asPatterns(Expr test, @Nullable AnyElement within) {
    if (test.children().isEmpty()) {
      return List.of();
    }
    Expr subject = test.children().get(0);
    boolean isLowered = Property.LOWERS_CASE.appliesTo(subject);
    Expr searched = isLowered ? subject.children().get(0) : subject;
    if (!(isLowered || Syntax.ILIKE.appliesTo(test) || (within != null && isCaselessEquality(test)))
        || (within != null && !searched.equals(within.element()))) {
      return List.of();
    }
    List<Expr> key = List.of(within == null ? searched : within.list(), test);
    Pattern known = patterns.get(key);
    if (known != null) {
      return List.of(known);
    }
    if (!isSearchable(subject)) {
      return List.of();
    }
    List<Object> points = test instanceof Expr.InSet in ? in.values().points() : null;
    if (points != null) {
      return points.stream()
          .map(point -> Call.test(Call.EQUAL, List.of(subject, new Literal(point, subject.type()))))
          .flatMap(equality -> asPatterns(equality, within).stream())
          .toList();
    }
    TextPattern pattern =
        test.is(Call.EQUAL)
                && test.children().get(1) instanceof Literal literal
                && literal.value() instanceof Bytes text
            ? LikePattern.exactly(text)
            : TextPattern.of(test);
    // A pattern with wildcards inside costs more, so it runs after the condition's other tests.
    if (!(pattern instanceof LikePattern like) || !PatternSet.isPlain(like)) {
      return List.of();
    }
    PatternBitmaps text =
        texts.computeIfAbsent(
            key.get(0),
            each ->
                new PatternBitmaps(
                    compiler.node(each), compiler.memos(), compiler.context().cache()));
    Pattern added = new Pattern(text, text.add(like));
    patterns.put(key, added);
    return List.of(added);
  }

  /** Such as {@code id = '4688'}, which holds just when it does in lower case. */
  private static boolean isCaselessEquality(Expr test) {
    Expr.InSet in = ConstantMatch.asInSet(test);
    List<Object> points = in == null ? null : in.values().points();
    return points != null
        && (test instanceof Expr.InSet || test.is(Call.EQUAL))
        && points.stream()
            .flatMapToInt(point -> point.toString().chars())
            .allMatch(c -> c < 128 && !Character.isLetter(c));
  }

  /** Any other test, behind a search for the substrings that it requires. */
  private BitmapFilter selection(Expr test, @Nullable AnyElement within) {
    if (Functions.isVolatile(test)) {
      return new Selection(test);
    }
    List<BitmapFilter> steps = new ArrayList<>();
    TextPattern pattern = TextPattern.of(test);
    if (pattern != null
        && isSearchable(test.children().get(0))
        && (within == null || isOf(within, test.children().get(0)))) {
      Expr text = test.children().get(0);
      Expr lower =
          Property.LOWERS_CASE.appliesTo(text)
              ? text
              : new Call("lower", List.of(text), DataType.Primitive.VARCHAR);
      for (List<Bytes> choices : pattern.requiredSubstrings()) {
        steps.add(
            anyOf(
                choices.stream()
                    .<Expr>map(
                        choice ->
                            Call.test(
                                "contains",
                                List.of(
                                    lower,
                                    CallArguments.literal(CaseMapper.lower(choice.toString())))))
                    .toList(),
                within));
      }
    }
    steps.add(
        selections.computeIfAbsent(within == null ? test : within.with(test), Selection::new));
    return BitmapFilter.all(steps);
  }

  /** A text is searched in every row, whatever guards stand before its test. */
  private static boolean isSearchable(Expr text) {
    return text.type() == DataType.Primitive.VARCHAR && isHarmless(text);
  }

  private static boolean isHarmless(Expr value) {
    return !Functions.canFail(value) && !Functions.isVolatile(value);
  }

  private static boolean isOf(AnyElement within, Expr text) {
    return within
        .element()
        .equals(Property.LOWERS_CASE.appliesTo(text) ? text.children().get(0) : text);
  }

  private static boolean isNullAsFalse(Expr test) {
    return test.is(Call.COALESCE)
        && test.children().size() == 2
        && test.children().get(1).equals(Literal.FALSE);
  }

  /** Runs a selector, and remembers its verdicts on a batch for the conditions that share it. */
  private final class Selection extends BitmapFilter {
    private final Expr test;
    private @Nullable Selector selector;
    private long[] decided = new long[0];
    private long[] passed = new long[0];
    private long decidedIn;

    Selection(Expr test) {
      this.test = test;
    }

    @Override
    boolean narrow(long[] open, int words) {
      if (decidedIn != batches) {
        decidedIn = batches;
        decided = new long[words];
        passed = new long[words];
      }
      long[] fresh = copy(open, words);
      if (retain(fresh, decided, -1, words)) {
        decide(fresh, words);
      }
      return retain(open, passed, 0, words);
    }

    private void decide(long[] fresh, int words) {
      selector = selector == null ? compiler.selector(test, true) : selector;
      int count = positions(fresh, words, asked);
      for (int i = 0; i < count; i++) {
        kept[i] = rows[asked[i]];
        decided[asked[i] >>> 6] |= 1L << asked[i];
      }
      int passing = selector.select(batch, kept, count, kept);
      for (int i = 0, next = 0; next < passing; i++) {
        if (rows[asked[i]] == kept[next]) {
          passed[asked[i] >>> 6] |= 1L << asked[i];
          next++;
        }
      }
    }

    @Override
    boolean isCheap() {
      return false;
    }
  }
}
