package dev.skipstone.sql.explain;

import dev.skipstone.engine.plan.PlanPrinter;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.scan.table.ScanReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The plan as an indented tree, with a funnel under each scan. */
public final class ExplainText {
  private static final int LEAST_LABEL_WIDTH = 18;

  private final boolean ran;
  private final String title;
  private final List<String> lines = new ArrayList<>();

  private ExplainText(boolean ran, ScanReport report) {
    this.ran = ran;
    this.title = report.version() < 0 ? "table" : "version " + report.version();
  }

  public static String of(Explanation explanation) {
    StringJoiner text = new StringJoiner("\n");
    text.add(
        PlanPrinter.print(
            explanation.plan(),
            scan -> {
              ScanReport report = explanation.reports().get(scan);
              return report == null
                  ? List.of()
                  : new ExplainText(explanation.ran(), report).funnel(report);
            }));
    if (explanation.ran()) {
      text.add(explanation.summary().toString());
      explanation.summary().advice().forEach(advice -> text.add("Advice: " + advice));
    }
    return text.toString();
  }

  private List<String> funnel(ScanReport report) {
    row("", "files", "row groups", "pages", "bytes");
    amount(title, report.total());
    report
        .removed()
        .forEach(
            (stage, amount) -> {
              if (!amount.equals(Amount.NOTHING)) {
                row(
                    "- " + stage.replace('_', ' '),
                    unlessZero(amount.files()),
                    unlessZero(amount.rowGroups()),
                    unlessZero(amount.pages()),
                    amount.bytes() == 0 ? "" : Quantities.bytes(amount.bytes()));
              }
            });
    String planning = "planned in " + Quantities.time(Duration.ofNanos(report.planningNanos()));
    if (ran) {
      long unneeded =
          Explanation.remaining(report).bytes() - report.read().bytes() - report.bytesFromCache();
      if (unneeded > 0) { // Other columns, and metadata that was cached or of no use.
        row("- not needed", "", "", "", Quantities.bytes(unneeded));
      }
      if (report.bytesFromCache() > 0) {
        row("- from the cache", "", "", "", Quantities.bytes(report.bytesFromCache()));
      }
      amount("= read", report.read());
      lines.add(
          "kept "
              + Quantities.count(report.rowsKept())
              + " of "
              + Quantities.count(report.rowsScanned(), "row")
              + " scanned, "
              + planning);
    } else {
      amount("= left to scan", Explanation.remaining(report));
      lines.add(planning);
    }
    return lines;
  }

  private void amount(String label, Amount amount) {
    row(
        label,
        Quantities.count(amount.files()),
        Quantities.count(amount.rowGroups()),
        Quantities.count(amount.pages()),
        Quantities.bytes(amount.bytes()));
  }

  private void row(String label, String files, String rowGroups, String pages, String bytes) {
    String first = "%-" + Math.max(LEAST_LABEL_WIDTH, title.length()) + "s";
    String line =
        ran
            ? String.format(first + "%9s%12s%10s%10s", label, files, rowGroups, pages, bytes)
            : String.format(first + "%9s%10s", label, files, bytes);
    lines.add(line.stripTrailing());
  }

  private static String unlessZero(long count) {
    return count == 0 ? "" : Quantities.count(count);
  }
}
