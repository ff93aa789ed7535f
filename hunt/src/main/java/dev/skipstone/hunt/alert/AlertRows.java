package dev.skipstone.hunt.alert;

import static dev.skipstone.io.type.DataType.Primitive.VARCHAR;
import static java.util.Objects.requireNonNull;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Timestamps;
import dev.skipstone.engine.plan.AggregateCall;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.engine.plan.WindowCall;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.sigma.detect.SigmaExprs;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The one shape that the matches of rules and of indicators have in a table of alerts. */
public final class AlertRows {
  private static final DataType TEXTS = new DataType.ListOf(VARCHAR);

  public static final List<Field> COLUMNS =
      List.of(
          new Field("alert_id", VARCHAR),
          new Field("time", Primitive.TIMESTAMPTZ),
          new Field("table", VARCHAR),
          new Field("host", VARCHAR),
          new Field("rule_id", VARCHAR),
          new Field("title", VARCHAR),
          new Field("level", VARCHAR),
          new Field("author", VARCHAR),
          new Field("tags", TEXTS),
          new Field("description", VARCHAR),
          new Field("falsepositives", TEXTS),
          new Field("references", TEXTS),
          new Field("group_key", VARCHAR),
          new Field("measure", Primitive.DOUBLE),
          new Field("indicator", VARCHAR),
          new Field("kind", VARCHAR),
          new Field("field", VARCHAR),
          new Field("detected_at", Primitive.TIMESTAMPTZ),
          new Field("event", Primitive.VARIANT));

  /** Where sources name the machine that an event is about, or else the one that acted. */
  private static final List<String> HOST_PATHS =
      List.of(
          "device.hostname",
          "device.name",
          "Event.System.Computer",
          "System.Computer",
          "winlog.computer_name",
          "Computer",
          "ComputerName",
          "host.name",
          "hostname",
          "node",
          "id.orig_h",
          "src_endpoint.hostname",
          "src_endpoint.ip",
          "sourceIPAddress",
          "client.ipAddress",
          "properties.ipAddress",
          "ipAddress",
          "callerIpAddress",
          "srcaddr",
          "src_ip",
          "host");

  private AlertRows() {}

  public static boolean areColumnsOf(List<Field> table) {
    return table.containsAll(COLUMNS);
  }

  /** The columns of {@code sigma_scan} or {@code indicator_scan} in that shape. */
  public static Plan of(Plan matches, String table, Instant detected, Context context) {
    SigmaExprs build = new SigmaExprs(context);
    Map<String, Expr> given = new HashMap<>();
    matches.outputs().forEach(column -> given.put(column.name(), column));
    Expr.Column event = Expr.Column.fresh("event", Primitive.VARIANT);
    Plan withEvent =
        Plans.extend(
            matches,
            Map.of(event, build.tryCast(requireNonNull(given.get("event")), event.type())));
    List<Expr> lookUp = Plans.concat(List.<Expr>of(event), Plans.map(HOST_PATHS, SigmaExprs::text));
    given.put("event", event);
    given.put("table", SigmaExprs.text(table));
    given.put(
        "host",
        build.call("list_extract", build.call("variant_texts", lookUp), SigmaExprs.number(1)));
    given.put("detected_at", new Expr.Literal(Timestamps.of(detected), Primitive.TIMESTAMPTZ));
    if (!given.containsKey("alert_id")) {
      given.put(
          "alert_id",
          build.call(
              "fingerprint",
              requireNonNull(given.get("indicator")),
              requireNonNull(given.get("field")),
              event));
    }
    Map<Expr.Column, Expr> outputs = new LinkedHashMap<>();
    for (Expr.Column column : Expr.Column.fresh(COLUMNS)) {
      outputs.put(column, given.getOrDefault(column.name(), new Expr.Literal(null, column.type())));
    }
    return new Plan.Project(withEvent, outputs);
  }

  /**
   * Those that a table of alerts does not hold yet. Equal events share an id, so the alerts that
   * have one are counted.
   */
  static Plan beyond(Plan alerts, Snapshot stored, String table, Context context) {
    SigmaExprs build = new SigmaExprs(context);
    Plan.Scan scan = Plan.Scan.of(stored);
    Expr.Column id = column(alerts, "alert_id");
    Expr.Column knownId = column(scan, "alert_id");
    Expr.Column known = Expr.Column.fresh("known", Primitive.BIGINT);
    Expr.Column number = Expr.Column.fresh("number", Primitive.BIGINT);
    Plan counts =
        new Plan.Aggregate(
            new Plan.Filter(
                scan, build.call(Expr.Call.EQUAL, column(scan, "table"), SigmaExprs.text(table))),
            List.of(knownId),
            List.of(new AggregateCall("count", List.of(), false, null, List.of(), known)));
    WindowCall.Frame soFar =
        new WindowCall.Frame(
            WindowCall.Unit.ROWS,
            new WindowCall.Edge(WindowCall.Side.PRECEDING, null),
            new WindowCall.Edge(WindowCall.Side.CURRENT, null),
            WindowCall.Exclusion.NO_OTHERS);
    AggregateCall numbering =
        new AggregateCall("row_number", List.of(), false, null, List.of(), number);
    Plan numbered =
        new Plan.Window(
            alerts, List.of(id), List.of(), List.of(new WindowCall(numbering, soFar, false)));
    Plan paired =
        new Plan.Join(
            Plan.JoinKind.LEFT, numbered, counts, build.call(Expr.Call.EQUAL, id, knownId), null);
    Expr isNew =
        build.call(">", number, build.call(Expr.Call.COALESCE, known, SigmaExprs.number(0)));
    return new Plan.Project(new Plan.Filter(paired, isNew), Plans.passing(alerts.outputs()));
  }

  static Expr.Column column(Plan plan, String name) {
    return plan.outputs().stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
