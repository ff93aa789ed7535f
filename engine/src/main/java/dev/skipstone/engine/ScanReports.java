package dev.skipstone.engine;

import dev.skipstone.planner.prune.Amount;
import dev.skipstone.scan.table.ScanReport;
import java.util.LinkedHashMap;
import java.util.Map;

/** Adds up the funnels of a scan that runs once in each round of a recursive query. */
final class ScanReports {
  private ScanReports() {}

  static ScanReport sum(ScanReport first, ScanReport second) {
    Map<String, Amount> removed = new LinkedHashMap<>(first.removed());
    second.removed().forEach((stage, amount) -> removed.merge(stage, amount, Amount::plus));
    return new ScanReport(
        first.table(),
        first.version(),
        first.filter(),
        first.total().plus(second.total()),
        removed,
        first.read().plus(second.read()),
        first.bytesFromCache() + second.bytesFromCache(),
        first.rowsScanned() + second.rowsScanned(),
        first.rowsKept() + second.rowsKept(),
        first.planningNanos() + second.planningNanos(),
        first.advice().isEmpty() ? second.advice() : first.advice());
  }
}
