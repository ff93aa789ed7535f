package dev.skipstone.planner.predicate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.Order;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JudgementTest {
  private static final ColumnPath A = column("a", Primitive.BIGINT);
  private static final ColumnPath X = column("x", Primitive.DOUBLE);
  private static final List<Double> DOUBLES =
      List.of(
          Double.NEGATIVE_INFINITY,
          -1.0,
          -0.0,
          0.0,
          1.0,
          2.0,
          Double.POSITIVE_INFINITY,
          Double.NaN);

  /** "Always SOME" would pass this too, so it also counts the verdicts that prove something. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyVerdictAndResidualAgreesWithEveryRow(long seed) {
    Random random = new Random(seed);
    List<List<Map<ColumnPath, Object>>> zones =
        Stream.generate(
                () -> Stream.generate(() -> row(random)).limit(1 + random.nextInt(3)).toList())
            .limit(100)
            .toList();
    Map<ColumnPath, Bounds> bounds =
        Map.of(A, boundsOf(A, zones, random), X, boundsOf(X, zones, random));
    List<Match> verdicts = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      Predicate predicate = predicate(random, 2);
      Judgement judgement = new Judgement(predicate, zones.size());
      judgement.refine(new BoundsEvidence(bounds::get));
      for (int zone = 0; zone < zones.size(); zone++) {
        verdicts.add(judgement.match(zone));
        for (Map<ColumnPath, Object> row : zones.get(zone)) {
          assertThat(passes(judgement.residual(zone), row))
              .as("%s on %s", predicate, row)
              .isEqualTo(passes(predicate, row));
        }
      }
    }
    assertThat(Collections.frequency(verdicts, Match.SOME)).isLessThan(verdicts.size() * 2 / 3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void coarseBoundsGiveEachZoneItsOwnVerdictAndLeaveFewToJudge(boolean spread) {
    Random random = new Random(1);
    int count = CoarseBounds.FEWEST_ZONES + 37;
    Supplier<Map<ColumnPath, Object>> rows =
        () ->
            spread && random.nextInt(9) > 0
                ? Map.of(A, random.nextLong(-50_000, 50_000), X, random.nextGaussian())
                : row(random);
    List<List<Map<ColumnPath, Object>>> zones =
        Stream.generate(() -> Stream.generate(rows).limit(1 + random.nextInt(2)).toList())
            .limit(count)
            .toList();
    for (ColumnPath column : List.of(A, X)) {
      Bounds bounds = boundsOf(column, zones, random);
      CoarseBounds coarse = new CoarseBounds(bounds);
      for (int i = 0; i < 40; i++) {
        List<Object> points =
            Stream.generate(rows)
                .map(row -> row.get(column))
                .filter(Objects::nonNull)
                .limit(3)
                .toList();
        ValueSet values =
            ValueSet.above(points.get(0))
                .intersect(i % 3 == 0 ? ValueSet.ALL : ValueSet.below(points.get(1)))
                .union(ValueSet.of(points.subList(2, 2 + i % 2)));
        values = random.nextBoolean() ? values : values.complement();
        Evidence.ZoneTest each =
            BoundsEvidence.test(new Predicate.Within(column, values, null), bounds);
        BitSet open = new BitSet();
        BitSet none = new BitSet();
        BitSet all = new BitSet();
        open.set(5, count);
        coarse.judge(values, open, none, all);
        for (int zone = 0; zone < count; zone++) {
          Match found =
              none.get(zone)
                  ? Match.NONE
                  : all.get(zone) ? Match.ALL : open.get(zone) ? each.judge(zone) : Match.SOME;
          if (found != (zone < 5 ? Match.SOME : each.judge(zone))) {
            throw new AssertionError("%s is %s in zone %d".formatted(values, found, zone));
          }
        }
        assertThat(open.cardinality()).isLessThan(count / 20);
      }
    }
  }

  @Test
  void evidenceFromDifferentStagesAddsUp() {
    Predicate onA = Predicate.within(A, ValueSet.of(List.of(1L)), false);
    Predicate onX = Predicate.within(X, ValueSet.of(List.of(2.0)), false);
    Judgement judgement = new Judgement(Predicate.or(List.of(onA, onX)), 1);
    judgement.refine((leaf, asked) -> leaf.equals(onA) ? zone -> Match.NONE : null);
    assertThat(judgement.residual(0)).isEqualTo(onX);
    judgement.refine((leaf, asked) -> leaf.equals(onX) ? zone -> Match.NONE : null);
    assertThat(judgement.match(0)).isEqualTo(Match.NONE);
  }

  private static Predicate predicate(Random random, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      List<Predicate> operands =
          List.of(predicate(random, depth - 1), predicate(random, depth - 1));
      return random.nextBoolean() ? Predicate.and(operands) : Predicate.or(operands);
    }
    ColumnPath column = random.nextBoolean() ? A : X;
    Object value = value(column, random);
    ValueSet values =
        List.of(
                ValueSet.of(List.of(value)),
                ValueSet.above(value),
                ValueSet.below(value),
                ValueSet.NONE)
            .get(random.nextInt(4));
    return Predicate.within(
        column, random.nextBoolean() ? values : values.complement(), random.nextInt(4) == 0);
  }

  private static boolean passes(Predicate predicate, Map<ColumnPath, Object> row) {
    if (predicate instanceof Predicate.Within within) {
      return row.containsKey(within.column()) && within.values().contains(row.get(within.column()));
    }
    if (predicate instanceof Predicate.Nullness nullness) {
      return row.containsKey(nullness.column()) != nullness.isNull();
    }
    Stream<Boolean> results = predicate.operands().stream().map(operand -> passes(operand, row));
    return predicate instanceof Predicate.And
        ? results.allMatch(result -> result)
        : results.anyMatch(result -> result);
  }

  /** As writers leave them: without NaN, and with any part missing. */
  private static Bounds boundsOf(
      ColumnPath column, List<List<Map<ColumnPath, Object>>> zones, Random random) {
    Bounds.Builder bounds = new Bounds.Builder(column.type());
    for (List<Map<ColumnPath, Object>> zone : zones) {
      List<Object> present =
          zone.stream().map(row -> row.get(column)).filter(Objects::nonNull).toList();
      List<Object> sorted =
          present.stream()
              .filter(value -> !value.equals(Double.NaN))
              .sorted(Order::compare)
              .toList();
      bounds.add(
          sorted.isEmpty() || random.nextInt(9) == 0 ? null : sorted.get(0),
          sorted.isEmpty() || random.nextInt(9) == 0 ? null : sorted.get(sorted.size() - 1),
          random.nextInt(9) == 0
              ? Bounds.UNKNOWN
              : present.isEmpty() ? Bounds.ALL_NULL : zone.size() - present.size(),
          false);
    }
    return bounds.build();
  }

  private static Map<ColumnPath, Object> row(Random random) {
    return Stream.of(A, X)
        .filter(column -> random.nextInt(5) > 0)
        .collect(Collectors.toMap(column -> column, column -> value(column, random)));
  }

  private static Object value(ColumnPath column, Random random) {
    return column.equals(A)
        ? (Object) List.of(Long.MIN_VALUE, 0L, 1L, 2L, 5L, Long.MAX_VALUE).get(random.nextInt(6))
        : DOUBLES.get(random.nextInt(DOUBLES.size()));
  }

  private static ColumnPath column(String name, DataType type) {
    return ColumnPath.of(StoredField.of(new Field(name, type)));
  }
}
