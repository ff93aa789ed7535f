package dev.skipstone;

import dev.skipstone.planner.prune.Amount;
import dev.skipstone.scan.table.ScanReport;
import dev.skipstone.sql.explain.RunReport;
import java.time.Duration;
import java.util.List;

/** What a statement has done so far. */
public final class Summary {
  private final RunReport report;

  Summary(RunReport report) {
    this.report = report;
  }

  /** The rows given or written. */
  public long rows() {
    return report.rows();
  }

  public Duration time() {
    return report.time();
  }

  /** The funnel of each scanned table: what each stage of skipping removed. */
  public List<ScanReport> scans() {
    return report.scans();
  }

  /** The round trips to remote stores. */
  public long requests() {
    return report.requests();
  }

  /** The size of the scanned tables together. */
  public Amount total() {
    return report.total();
  }

  /** What was read of them. */
  public Amount read() {
    return report.read();
  }

  /** The bytes of their files that a cache gave, in memory or on disk, and that were not read. */
  public long bytesFromCache() {
    return report.bytesFromCache();
  }

  /** Why much was read and little kept, each with the statement that would help. */
  public List<String> advice() {
    return report.advice();
  }

  /** Such as {@code 12 rows in 9 ms, read 2 of 240 files (0.4 of 888 MB)}. */
  @Override
  public String toString() {
    return report.toString();
  }
}
