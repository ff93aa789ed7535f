package dev.skipstone.engine.join;

import dev.skipstone.engine.plan.Exprs;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.Plan.JoinKind;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.expr.function.Comparison;
import dev.skipstone.expr.function.Functions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join as it runs: the <i>build</i> side is held in memory, the <i>probe</i> side streams, and
 * the condition is taken apart into keys and a residual. Keys are computed below, so they are
 * columns.
 */
public final class JoinShape {
  /**
   * A comparison of a probe column, on the left, with a build column.
   *
   * @param openProbe whether a null probe value meets the inequality, as the open end of a range
   *     does
   * @param openBuild likewise
   */
  record Key(
      Comparison operator, Column probe, Column build, boolean openProbe, boolean openBuild) {
    boolean matchesNulls() {
      return operator == Comparison.NOT_DISTINCT;
    }
  }

  /**
   * One way in which rows pair.
   *
   * @param probeNulls unless empty, only probe rows with a null in one of these take part
   * @param buildNulls likewise
   */
  record Search(List<Key> keys, Expr residual, List<Column> probeNulls, List<Column> buildNulls) {
    List<Column> probeKeys() {
      return keys.stream().map(Key::probe).toList();
    }

    List<Column> buildKeys() {
      return keys.stream().map(Key::build).toList();
    }
  }

  final Plan.Join join;
  public final Plan probe;
  public final Plan build;
  final List<Column> probeColumns;
  final List<Column> buildColumns;

  /** The search for partners; then, for a mark, those for the pairs whose test is unknown. */
  final List<Search> searches = new ArrayList<>();

  /** The comparisons that every pair meets. */
  final List<Key> equalities;

  final List<Key> inequalities;

  /** The one equality of {@code x IN (subquery)}, if that is the mark's test. */
  final @Nullable Key membership;

  private final Map<Column, Expr> probeDefinitions = new LinkedHashMap<>();
  private final Map<Column, Expr> buildDefinitions = new LinkedHashMap<>();

  public JoinShape(Plan.Join join) {
    this.join = join;
    Plan probeInput = join.buildsLeft() ? join.right() : join.left();
    Plan buildInput = join.buildsLeft() ? join.left() : join.right();
    probeInput.outputs().forEach(column -> probeDefinitions.put(column, column));
    buildInput.outputs().forEach(column -> buildDefinitions.put(column, column));
    List<Expr> residual = new ArrayList<>();
    List<Key> keys = split(join.condition(), residual);
    this.equalities = keys;
    this.inequalities =
        residual.stream()
            .filter(test -> !Exprs.needsGuard(test))
            .flatMap(test -> Stream.concat(Stream.of(test), SuffixBand.impliedBy(test).stream()))
            .map(this::inequality)
            .filter(Objects::nonNull)
            .filter(key -> !key.probe.type().isNested())
            .toList();
    Expr test = join.mark() == null ? Expr.Literal.TRUE : join.mark().test();
    List<Expr> testResidual = new ArrayList<>();
    List<Key> testKeys = split(test, testResidual);
    searches.add(
        new Search(
            Stream.concat(keys.stream(), testKeys.stream()).toList(),
            Expr.and(List.of(Expr.and(residual), Expr.and(testResidual))),
            List.of(),
            List.of()));
    boolean hasEqualities =
        testKeys.stream().noneMatch(Key::matchesNulls)
            && (testResidual.isEmpty() || !testKeys.isEmpty());
    this.membership =
        hasEqualities && testResidual.isEmpty() && testKeys.size() == 1 ? testKeys.get(0) : null;
    if (membership == null) {
      residual.add(Call.test(Call.IS_NULL, List.of(test)));
    }
    if (!hasEqualities) {
      searches.add(new Search(keys, Expr.and(residual), List.of(), List.of()));
    } else if (!testKeys.isEmpty()) {
      if (!testResidual.isEmpty()) {
        searches.add(new Search(searches.get(0).keys, Expr.and(residual), List.of(), List.of()));
      }
      searches.add(
          new Search(
              keys, Expr.and(residual), testKeys.stream().map(Key::probe).toList(), List.of()));
      searches.add(
          new Search(
              keys, Expr.and(residual), List.of(), testKeys.stream().map(Key::build).toList()));
    }
    this.probe = extend(probeInput, probeDefinitions);
    this.build = extend(buildInput, buildDefinitions);
    this.probeColumns = probe.outputs();
    this.buildColumns = build.outputs();
  }

  boolean ignoresUnmatchedProbe() {
    return join.buildsLeft()
        ? join.kind().ignoresUnmatchedRight()
        : join.kind().ignoresUnmatchedLeft();
  }

  boolean ignoresUnmatchedBuild() {
    return join.buildsLeft()
        ? join.kind().ignoresUnmatchedLeft()
        : join.kind().ignoresUnmatchedRight();
  }

  boolean isSingle() {
    return join.kind() == JoinKind.SINGLE;
  }

  /** The keys that all pairs of any search share, so that both sides can be split by them. */
  Search coarsest() {
    return searches.get(searches.size() - 1);
  }

  /**
   * An equality that can fail becomes a key only if there is no other, which might be its guard.
   */
  private List<Key> split(Expr condition, List<Expr> residual) {
    List<Key> keys = new ArrayList<>();
    residual.addAll(condition.conjuncts());
    for (boolean guarded : new boolean[] {false, true}) {
      if (keys.isEmpty()) {
        residual.removeIf(
            test -> {
              Key key =
                  Exprs.needsGuard(test) == guarded ? comparison(test, true, List.of()) : null;
              return key != null && keys.add(key);
            });
      }
    }
    return keys;
  }

  /** Also {@code end IS NULL OR time < end}, and {@code (time >= end) IS NOT TRUE} as in ASOF. */
  private @Nullable Key inequality(Expr test) {
    List<Expr> parts = test.children();
    if (test.is(Call.OR) && parts.size() == 2) {
      int nullTest = parts.get(0).is(Call.IS_NULL) ? 0 : 1;
      Expr bound = parts.get(1 - nullTest);
      List<Expr> open = parts.get(nullTest).children();
      return parts.get(nullTest).is(Call.IS_NULL) && bound.children().containsAll(open)
          ? comparison(bound, false, open)
          : null;
    }
    if (test.is(Call.NOT)
        && parts.get(0).is(Call.NOT_DISTINCT)
        && parts.get(0).children().get(1).equals(Expr.Literal.TRUE)
        && parts.get(0).children().get(0) instanceof Call failed) {
      Comparison kind = Comparison.of(failed);
      return kind == null || !kind.isOrdering()
          ? null
          : comparison(
              Call.test(kind.negated().function, failed.children()), false, failed.children());
    }
    return comparison(test, false, List.of());
  }

  /** Null unless it compares the two sides. A null in one of the {@code open} operands passes. */
  private @Nullable Key comparison(Expr test, boolean isEquality, List<Expr> open) {
    Comparison kind = Comparison.of(test);
    if (kind == null
        || kind == Comparison.NOT_EQUAL
        || isEquality == kind.isOrdering()
        || Functions.isVolatile(test)) {
      return null;
    }
    for (int side = 0; side < 2; side++) {
      Expr probeValue = test.children().get(side);
      Expr buildValue = test.children().get(1 - side);
      if (isFrom(probeValue, probeDefinitions) && isFrom(buildValue, buildDefinitions)) {
        return new Key(
            side == 0 ? kind : kind.mirrored(),
            define(probeValue, probeDefinitions),
            define(buildValue, buildDefinitions),
            open.contains(probeValue),
            open.contains(buildValue));
      }
    }
    return null;
  }

  private static boolean isFrom(Expr value, Map<Column, Expr> side) {
    return !value.columns().isEmpty() && side.keySet().containsAll(value.columns());
  }

  private static Column define(Expr value, Map<Column, Expr> side) {
    Column column = value instanceof Column existing ? existing : Column.fresh("key", value.type());
    side.put(column, value);
    return column;
  }

  private static Plan extend(Plan input, Map<Column, Expr> definitions) {
    return definitions.size() == input.outputs().size()
        ? input
        : new Plan.Project(input, definitions);
  }
}
