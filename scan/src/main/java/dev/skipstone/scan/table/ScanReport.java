package dev.skipstone.scan.table;

import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.planner.prune.Funnel;
import java.util.List;
import java.util.Map;

/**
 * The funnel of one table scan.
 *
 * @param removed what each stage ruled out, in order: the {@link SkippingStage}s, then the other
 *     savings that {@link Funnel} names. Within a file, bytes are those of the columns in use
 * @param read the files, row groups and data pages that were decoded, and the bytes fetched
 * @param bytesFromCache the bytes of the files that a cache gave in place of a fetch
 * @param advice why much was read and little kept, each with the statement that would help
 */
public record ScanReport(
    String table,
    long version,
    String filter,
    Amount total,
    Map<String, Amount> removed,
    Amount read,
    long bytesFromCache,
    long rowsScanned,
    long rowsKept,
    long planningNanos,
    List<String> advice) {}
