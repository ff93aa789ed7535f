package dev.skipstone.sql.explain;

import dev.skipstone.planner.prune.Amount;
import dev.skipstone.scan.table.ScanReport;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** What a statement has done so far: the figures of a summary or an EXPLAIN. */
public record RunReport(long rows, Duration time, List<ScanReport> scans, long requests) {
  public Amount total() {
    return sum(ScanReport::total);
  }

  public Amount read() {
    return sum(ScanReport::read);
  }

  public long bytesFromCache() {
    return scans.stream().mapToLong(ScanReport::bytesFromCache).sum();
  }

  public List<String> advice() {
    return scans.stream().flatMap(scan -> scan.advice().stream()).distinct().toList();
  }

  private Amount sum(Function<ScanReport, Amount> part) {
    return scans.stream().map(part).reduce(Amount.NOTHING, Amount::plus);
  }

  @Override
  public String toString() {
    String line = Quantities.count(rows, "row") + " in " + Quantities.time(time);
    if (!scans.isEmpty()) {
      line +=
          ", read "
              + Quantities.count(read().files())
              + " of "
              + Quantities.count(total().files(), "file")
              + " ("
              + Quantities.share(read().bytes(), total().bytes())
              + (bytesFromCache() == 0
                  ? ")"
                  : ", and " + Quantities.bytes(bytesFromCache()) + " from the cache)");
    }
    return requests == 0 ? line : line + ", " + Quantities.count(requests, "request");
  }
}
