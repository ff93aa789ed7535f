package dev.skipstone.scan.table;

import java.util.List;
import java.util.Map;

/**
 * The funnel of one table scan.
 *
 * @param removed what each stage ruled out, in order; besides the {@link SkippingStage}s,
 *     "metadata" (answered without reading) and "early_stop" (a limit or top-k was satisfied)
 * @param read the files and row groups whose rows were decoded, the data pages decoded, and the
 *     bytes of data files fetched
 * @param advice why much was read and little kept, each with the statement that would help
 */
public record ScanReport(
    String table,
    long version,
    String filter,
    Amount total,
    Map<String, Amount> removed,
    Amount read,
    long rowsScanned,
    long rowsKept,
    long planningNanos,
    List<String> advice) {
  /** Row groups and pages count only within the files that were opened. */
  public record Amount(long files, long rowGroups, long pages, long bytes) {}
}
