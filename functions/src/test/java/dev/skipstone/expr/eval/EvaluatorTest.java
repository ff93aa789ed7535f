package dev.skipstone.expr.eval;

import static dev.skipstone.expr.function.CallArguments.literal;
import static dev.skipstone.io.type.DataType.Primitive.BIGINT;
import static dev.skipstone.io.type.DataType.Primitive.BOOLEAN;
import static dev.skipstone.io.type.DataType.Primitive.DOUBLE;
import static dev.skipstone.io.type.DataType.Primitive.INTERVAL;
import static dev.skipstone.io.type.DataType.Primitive.TIMESTAMPTZ;
import static dev.skipstone.io.type.DataType.Primitive.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.expr.function.time.TimeZones;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluatorTest {
  private final Context context = Context.withDefaults();
  private final Column text = Column.fresh("text", VARCHAR);
  private final Column number = Column.fresh("number", BIGINT);
  private final Random random = new Random(1);

  @Test
  void setsOfNumbersAgreeWithMembership() {
    Supplier<Object> draw =
        () ->
            (random.nextInt(8) > 0 ? 0 : random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE)
                + random.nextInt(200)
                - 100;
    checkSets(number, draw);
    checkSets(number, () -> new long[] {Long.MIN_VALUE, Long.MAX_VALUE, 0, -1}[random.nextInt(4)]);
  }

  @Test
  void setsOfDoublesAndStringsAgreeWithMembership() {
    double[] odd = {
      Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0.0, -0.0, -Double.MIN_VALUE
    };
    checkSets(
        Column.fresh("real", DOUBLE),
        () ->
            random.nextInt(4) == 0
                ? odd[random.nextInt(odd.length)]
                : random.nextInt(80) / 4.0 - 10);
    checkSets(text, () -> Bytes.of(word("abé", 4)));
  }

  @Test
  void patternsAgreeWithJavaRegularExpressions() {
    for (int round = 0; round < 150; round++) {
      List<Object> values =
          Stream.<Object>generate(
                  () -> random.nextInt(20) == 0 ? null : Bytes.of(word("abcABéÉ", 30)))
              .limit(500)
              .toList();
      List<Expr> tests = new ArrayList<>();
      List<Pattern> oracles = new ArrayList<>();
      for (int i = random.nextBoolean() ? 0 : random.nextInt(20); i >= 0; i--) {
        boolean anyCase = random.nextBoolean();
        String like =
            (random.nextInt(5) > 0 ? "%" : "")
                + word("abcabcAé%_", 7)
                + "c"
                + (random.nextInt(5) > 0 ? "%" : "");
        String regex =
            (anyCase ? "(?i)" : "")
                + word("abc", 4)
                + List.of("a?", "(ab|Bc)", "b+", "[a-c]{2}", "(c|)", "é*", "|AB")
                    .get(random.nextInt(7))
                + word("abé", 3);
        boolean isLike = random.nextInt(4) > 0;
        tests.add(
            isLike
                ? call(anyCase ? "ilike" : "like", text, literal(like))
                : call("regexp_matches", text, literal(regex)));
        oracles.add(
            isLike
                ? Pattern.compile(
                    "^" + like.replace("%", ".*").replace('_', '.') + "$",
                    anyCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0)
                : Pattern.compile(regex, Pattern.UNICODE_CASE));
      }
      check(
          Expr.or(tests),
          text,
          values,
          value -> oracles.stream().anyMatch(oracle -> oracle.matcher(value.toString()).find()));
    }
  }

  @Test
  void unusedEntriesAndDecidedRowsRaiseNoError() {
    FlatVector dictionary =
        Vector.of(VARCHAR, List.of(Bytes.of("1"), Bytes.of("x"), Bytes.of("3")));
    Expr asNumber = Functions.cast(text, BIGINT, false, context);
    Evaluator cast = Evaluator.compile(asNumber, List.of(text), context);
    assertThat(
            values(
                cast.evaluate(
                    new Batch(
                        List.of(new DictionaryVector(new int[] {2, 0, 2}, dictionary, 3)), 3))))
        .containsExactly(3L, 1L, 3L);
    Batch all = new Batch(List.of(dictionary), 3);
    assertThatThrownBy(() -> cast.evaluate(all)).hasMessageContaining("Cannot read 'x' as BIGINT");
    Expr guarded = call("and", call("<>", text, literal("x")), call(">", asNumber, literal(1)));
    assertThat(values(Evaluator.compile(guarded, List.of(text), context).evaluate(all)))
        .containsExactly(0L, 0L, 1L);
    assertThat(RowFilter.compile(guarded, List.of(text), context).select(all, new int[3]))
        .isEqualTo(1);
  }

  @Test
  void repeatedExpressionsAreComputedOnce() {
    Batch batch = new Batch(List.of(Vector.of(BIGINT, List.of(1L, 2L))), 2);
    Expr twice = call("*", number, literal(2));
    Batch result =
        Projection.compile(
                List.of(twice, twice, call("if", call(">", number, literal(1)), twice, literal(0))),
                List.of(number),
                context)
            .evaluate(batch);
    assertThat(result.column(1)).isSameAs(result.column(0));
    assertThat(values(result.column(2))).containsExactly(0L, 4L);
  }

  @Test
  void overflowIsAnErrorThatShowsTheValues() {
    Batch batch = new Batch(List.of(Vector.of(BIGINT, List.of(1L, Long.MAX_VALUE))), 2);
    assertThatThrownBy(
            () ->
                Evaluator.compile(call("+", number, literal(1)), List.of(number), context)
                    .evaluate(batch))
        .hasMessageContaining("9223372036854775807 + 1 is out of range for BIGINT");
  }

  @Test
  void orderIsClaimedOnlyWhereItHolds() {
    Column moment = Column.fresh("moment", TIMESTAMPTZ);
    Expr month = Functions.cast(literal("1 month"), INTERVAL, false, context);
    assertThat(
            Stream.of(
                call("date_trunc", literal("day"), moment),
                call("year", moment),
                call("epoch_ms", moment),
                call("+", number, literal(1)),
                call("//", number, literal(7))))
        .allMatch(call -> Functions.keepsOrder((Expr.Call) call, context));
    assertThat(
            Stream.of(
                call("month", moment),
                call("+", moment, month),
                call("-", literal(1), number),
                call("*", number, literal(-1)),
                call("abs", number),
                Functions.cast(number, VARCHAR, false, context)))
        .noneMatch(call -> Functions.keepsOrder((Expr.Call) call, context));
    assertThat(TimeZones.datesNeverGoBack(ZoneId.of("America/New_York"))).isTrue();
    assertThat(TimeZones.datesNeverGoBack(ZoneId.of("America/St_Johns")))
        .as("clocks once went back at 00:01")
        .isFalse();
  }

  @Test
  void aConstantIsCastRatherThanAColumn() {
    assertThat(call("<", new Literal(3.0, DOUBLE), number))
        .isEqualTo(Expr.Call.test(">", List.of(number, new Literal(3L, BIGINT))));
  }

  @Test
  void aBranchThatCallsErrorFailsOnlyWhenTaken() {
    Evaluator checked =
        Evaluator.compile(
            call("if", call(">", number, literal(1)), call("error", literal("too many")), number),
            List.of(number),
            context);
    assertThat(values(checked.evaluate(new Batch(List.of(Vector.of(BIGINT, List.of(1L))), 1))))
        .containsExactly(1L);
    assertThatThrownBy(
            () -> checked.evaluate(new Batch(List.of(Vector.of(BIGINT, List.of(1L, 2L))), 2)))
        .hasMessage("too many");
  }

  @Test
  void mistakesGetHelp() {
    assertThatThrownBy(() -> call("lowr", text)).hasMessageContaining("Did you mean lower?");
    assertThatThrownBy(() -> call("lower", number))
        .hasMessageContaining("lower(VARCHAR) -> VARCHAR");
    assertThatThrownBy(() -> call("regexp_matches", text, literal("(?=a)")))
        .hasMessageContaining("RE2");
    assertThatThrownBy(() -> call("regexp_matches", text, literal("((a{1000}){1000}){1000}")))
        .hasMessageContaining("too large");
  }

  @ParameterizedTest
  @CsvSource({
    "10.255.0.1, 10.0.0.0/8, 1",
    "11.0.0.0, 10.1.2.3/8, 0",
    "1.2.3.4, 0.0.0.0/0, 1",
    "1.2.3.4, 1.2.3.4, 1",
    "FE80::1%eth0, fe80::/10, 1",
    "fec0::, fe80::/10, 0",
    "1.2.3.4, ::/0, 0",
    "010.0.0.1, 10.0.0.0/8,",
    "10.0.0, 10.0.0.0/8,",
    "host, ::/0,",
    "::ffff:10.1.1.1, 10.0.0.0/8, 1",
    "::FFFF:a01:101, 10.1.1.1, 1",
    "0:0:0:0:0:ffff:0a01:0101%3, 10.1.1.0/24, 1",
    "::ffff:11.1.1.1, 10.0.0.0/8, 0",
    "::10.1.1.1, 10.0.0.0/8, 0",
    "64:ff9b::10.1.1.1, 10.0.0.0/8, 0",
    "10.1.1.1, ::ffff:10.9.9.9/104, 1",
    "11.1.1.1, ::ffff:10.0.0.0/104, 0",
    "10.1.1.1, ::ffff:a01:101, 1",
    "::ffff:10.1.1.1, ::ffff:10.0.0.0/104, 1",
    "255.1.1.1, ::ffff:0:0/96, 1",
    "10.1.1.1, ::ffff:0:0/95, 0",
    "::ffff:10.1.1.1, ::/0, 1",
    "10.1.1.1, ::/0, 0",
    "::1, 0.0.0.0/0, 0",
  })
  void addressesAreInNetworks(String address, String network, Long expected) {
    assertThat(call("ip_in_cidr", literal(address), literal(network)))
        .isEqualTo(new Literal(expected, BOOLEAN));
  }

  private void checkSets(Column column, Supplier<Object> draw) {
    for (int round = 0; round < 150; round++) {
      ValueSet set =
          ValueSet.of(
              Stream.generate(draw)
                  .limit(random.nextBoolean() ? random.nextInt(3) : random.nextInt(30))
                  .toList());
      set =
          random.nextBoolean()
              ? set
              : set.union(
                  random.nextBoolean()
                      ? ValueSet.atLeast(draw.get())
                      : ValueSet.above(draw.get()).intersect(ValueSet.below(draw.get())));
      set = random.nextBoolean() ? set : set.complement();
      check(
          new Expr.InSet(column, set),
          column,
          Stream.generate(() -> random.nextInt(10) == 0 ? null : draw.get()).limit(100).toList(),
          set::contains);
    }
  }

  /** Checks a test and its negation, as a value and as a filter, with and without a dictionary. */
  private void check(Expr test, Column column, List<Object> entries, Predicate<Object> oracle) {
    FlatVector flat = Vector.of(column.type(), entries);
    Evaluator evaluator = Evaluator.compile(test, List.of(column), context);
    RowFilter positive = RowFilter.compile(test, List.of(column), context);
    RowFilter negative =
        RowFilter.compile(Expr.Call.test("not", List.of(test)), List.of(column), context);
    List<Long> truths =
        entries.stream()
            .map(value -> value == null ? null : oracle.test(value) ? (Long) 1L : (Long) 0L)
            .toList();
    for (int size : new int[] {0, 1, 20, 300}) {
      Vector vector =
          size == 0
              ? flat
              : new DictionaryVector(random.ints(size, 0, entries.size()).toArray(), flat, size);
      Batch batch = new Batch(List.of(vector), vector.size());
      List<Object> expected =
          IntStream.range(0, batch.size())
              .<Object>mapToObj(row -> truths.get(vector.flatRow(row)))
              .toList();
      assertThat(values(evaluator.evaluate(batch))).as("%s", test).isEqualTo(expected);
      for (RowFilter filter : List.of(negative, positive)) {
        int[] kept = new int[batch.size()];
        Long wanted = filter == positive ? 1L : 0L;
        assertThat(Arrays.copyOf(kept, filter.select(batch, kept)))
            .as("%s", test)
            .isEqualTo(
                IntStream.range(0, batch.size())
                    .filter(row -> wanted.equals(expected.get(row)))
                    .toArray());
      }
    }
  }

  private String word(String letters, int longest) {
    return random
        .ints(random.nextInt(longest), 0, letters.length())
        .mapToObj(i -> letters.substring(i, i + 1))
        .collect(Collectors.joining());
  }

  private Expr call(String name, Expr... arguments) {
    return Functions.call(name, List.of(arguments), context);
  }

  private static List<Object> values(Vector vector) {
    return IntStream.range(0, vector.size()).mapToObj(vector::get).toList();
  }
}
