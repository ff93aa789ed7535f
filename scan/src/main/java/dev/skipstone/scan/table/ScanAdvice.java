package dev.skipstone.scan.table;

import dev.skipstone.core.text.SqlQuotes;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.expr.ExprPrinter;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.planner.index.ColumnIndex;
import dev.skipstone.planner.index.IndexEvidence;
import dev.skipstone.planner.index.IndexKind;
import dev.skipstone.planner.predicate.BoundsEvidence;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.Predicate.ColumnTest;
import dev.skipstone.planner.predicate.Predicate.Leaf;
import dev.skipstone.planner.predicate.Predicate.Opaque;
import dev.skipstone.planner.predicate.Predicate.Within;
import dev.skipstone.planner.prune.FileSelection;
import dev.skipstone.planner.table.Snapshot;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains a scan that read many files for nothing, and gives the statement that would help. */
final class ScanAdvice {
  private static final int FEWEST_FILES = 4;
  private static final int MOST_PIECES = 3;

  private final Snapshot table;
  private final IndexEvidence indexes;
  private final String target;

  private ScanAdvice(Snapshot table, IndexEvidence indexes) {
    this.table = table;
    this.indexes = indexes;
    this.target = SqlQuotes.text(table.location());
  }

  /** Nothing unless at least half of the files read held no match. */
  static List<String> on(
      Snapshot table, FileSelection selection, ScanCounts tally, Settings settings) {
    long wasted = tally.filesRead - tally.filesMatched;
    if (wasted < FEWEST_FILES
        || 2 * wasted < tally.filesRead
        || 20 * wasted < table.files().count()
        || settings.get(Settings.SKIPPING).size() < SkippingStage.values().length) {
      return List.of();
    }
    int[] files = selection.files().stream().toArray();
    Predicate typical = selection.residual(files[files.length / 2]);
    ScanAdvice advice = new ScanAdvice(table, selection.indexes());
    String finding =
        String.format(
            Locale.ROOT,
            "%d of the %d files read (%d%%) held no match: ",
            wasted,
            tally.filesRead,
            100 * wasted / tally.filesRead);
    return advice
        .about(typical)
        .distinct()
        .limit(MOST_PIECES)
        .map(reason -> finding + reason)
        .toList();
  }

  private Stream<String> about(Predicate predicate) {
    if (predicate instanceof Opaque opaque && opaque.implied().isAlways()) {
      return Stream.of(
          "the test "
              + ExprPrinter.print(opaque.test())
              + " cannot be pushed down. Compare the bare column with constants if you can.");
    }
    return predicate instanceof ColumnTest test
        ? Stream.ofNullable(about(test))
        : predicate.operands().stream().flatMap(this::about);
  }

  private @Nullable String about(ColumnTest test) {
    boolean hasStatistics = !(test instanceof Predicate.Mentions) && hasStatistics(test.column());
    IndexKind kind = kindFor(test, hasStatistics);
    if (!kind.accepts(test.column().type())
        || table.partitionColumns().contains(test.column().root())) {
      return null;
    }
    ColumnPath column =
        kind == IndexKind.SEARCH ? indexes.searchScopeOf(test.column()) : test.column();
    if (column == null) {
      return "only an index can judge a search. Run: CREATE SEARCH INDEX ON " + target + ";";
    }
    ColumnIndex index = indexes.find(kind, column);
    int covered = index == null ? 0 : index.coveredFiles();
    if (index != null && covered < table.files().count()) {
      return String.format(
          Locale.ROOT,
          "the %s index on %s is behind, and covers %d of %d files. Run: REFRESH INDEXES ON %s;",
          kind,
          column,
          covered,
          table.files().count(),
          target);
    }
    if (kind == IndexKind.MINMAX && (hasStatistics || index != null)) {
      // No index helps a range over scattered values; only moving the rows does.
      String overlap = "the files' ranges of " + column + " overlap.";
      return table.ref().format().equals("delta")
          ? overlap + " Run: OPTIMIZE " + target + " ZORDER BY (" + quoted(column) + ");"
          : overlap + " Write the files sorted by it.";
    }
    if (index != null) {
      return null;
    }
    String reason =
        !BoundsEvidence.reads(test) || kind == IndexKind.TEXT
            ? "statistics cannot judge this kind of test on " + column
            : hasStatistics
                ? "the files' ranges of " + column + " overlap"
                : "the table keeps no statistics on " + column;
    return reason
        + ". Run: CREATE "
        + kind
        + " INDEX ON "
        + target
        + " FOR COLUMNS ("
        + quoted(column)
        + ");";
  }

  private static IndexKind kindFor(Leaf test, boolean hasStatistics) {
    if (test instanceof Predicate.Mentions) {
      return IndexKind.SEARCH;
    }
    if (test instanceof Predicate.Contains) {
      return IndexKind.TEXT;
    }
    if (test instanceof Predicate.InSubnet) {
      return IndexKind.CIDR;
    }
    if (test instanceof Predicate.Holds || (test instanceof Within within && isList(within))) {
      return IndexKind.BLOOMFILTER;
    }
    return hasStatistics
            && test instanceof Within within
            && within.values().edgeCount() == 2
            && within.values().edge(0) instanceof Bytes prefix
            && within.values().equals(ValueSet.startingWith(prefix))
        ? IndexKind.TEXT
        : IndexKind.MINMAX;
  }

  /** Whether the set is single values rather than a short range of integers. */
  private static boolean isList(Within within) {
    List<Object> points = within.points();
    return points != null && points.size() <= within.values().edgeCount();
  }

  private boolean hasStatistics(ColumnPath column) {
    Bounds bounds = table.files().bounds(column);
    return bounds != null
        && 2 * IntStream.range(0, bounds.zoneCount()).filter(bounds.min()::isNull).count()
            < bounds.zoneCount();
  }

  private static String quoted(ColumnPath column) {
    return SqlQuotes.readable(column.fields().stream().map(StoredField::name).toList());
  }
}
