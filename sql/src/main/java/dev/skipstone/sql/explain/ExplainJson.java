package dev.skipstone.sql.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.skipstone.engine.plan.PlanPrinter;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.scan.table.ScanReport;

/**
 * The plan as one JSON object: totals at the top, then the funnel of each scan and the lines of the
 * plan.
 */
public final class ExplainJson {
  private ExplainJson() {}

  public static String of(Explanation explanation) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    RunReport summary = explanation.summary();
    root.put("files_total", summary.total().files()).put("bytes_total", summary.total().bytes());
    if (explanation.ran()) {
      Amount read = summary.read();
      root.put("files_read", read.files())
          .put("row_groups_read", read.rowGroups())
          .put("pages_read", read.pages())
          .put("bytes_read", read.bytes())
          .put("bytes_from_cache", summary.bytesFromCache())
          .put("requests", summary.requests())
          .put("rows", summary.rows())
          .put("time_ms", summary.time().toNanos() / 1e6);
      summary.advice().forEach(root.putArray("advice")::add);
    }
    ArrayNode scans = root.putArray("scans");
    summary.scans().forEach(scan -> scan(scan, explanation.ran(), scans.addObject()));
    PlanPrinter.print(explanation.plan()).lines().forEach(root.putArray("plan")::add);
    return root.toString();
  }

  private static void scan(ScanReport report, boolean ran, ObjectNode json) {
    json.put("table", report.table())
        .put("version", report.version())
        .put("filter", report.filter())
        .put("planning_ms", report.planningNanos() / 1e6);
    amount(report.total(), json.putObject("total"));
    ObjectNode removed = json.putObject("removed");
    report.removed().forEach((stage, amount) -> amount(amount, removed.putObject(stage)));
    if (ran) {
      amount(report.read(), json.putObject("read"));
      json.put("bytes_from_cache", report.bytesFromCache())
          .put("rows_scanned", report.rowsScanned())
          .put("rows_kept", report.rowsKept());
    }
  }

  private static void amount(Amount amount, ObjectNode json) {
    json.put("files", amount.files())
        .put("row_groups", amount.rowGroups())
        .put("pages", amount.pages())
        .put("bytes", amount.bytes());
  }
}
