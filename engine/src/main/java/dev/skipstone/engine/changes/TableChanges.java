package dev.skipstone.engine.changes;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.Timestamps;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.engine.plan.TableFunction;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.table.CommitBoundary;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableFormat;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code table_changes('path', from [, to])}, where each end is a version or a timestamp. */
public final class TableChanges implements TableFunction {
  @Override
  public Set<String> names() {
    return Set.of("table_changes");
  }

  @Override
  public Plan bind(
      String name,
      List<Expr.Literal> positional,
      Map<String, Expr.Literal> named,
      Context context) {
    if (!named.isEmpty()
        || positional.size() < 2
        || positional.size() > 3
        || !(positional.get(0).value() instanceof Bytes path)) {
      throw usage();
    }
    CommitBoundary from = boundary(positional.get(1), context);
    boolean hasEnd = positional.size() == 3 && positional.get(2).value() != null;
    List<Snapshot> parts =
        TableFormat.named("delta")
            .changes(
                path.toString(),
                from,
                hasEnd ? boundary(positional.get(2), context) : null,
                context);
    List<Plan> scans =
        parts.stream().filter(part -> part.files().count() > 0).<Plan>map(Plan.Scan::of).toList();
    return scans.isEmpty() ? Plan.Scan.of(parts.get(0)) : Plans.unionAll(scans);
  }

  private static CommitBoundary boundary(Expr.Literal end, Context context) {
    DataType type = end.type();
    if (end.value() instanceof Long version && type.isInteger()) {
      return new CommitBoundary.Version(version);
    }
    if (end.value() == null
        || !(type.isTimestamp()
            || type == DataType.Primitive.DATE
            || type == DataType.Primitive.VARCHAR)) {
      throw usage();
    }
    ZoneId zone = context.settings().get(Settings.TIME_ZONE);
    Object micros =
        ValueText.parse(
            ValueText.format(end.value(), type, zone), DataType.Primitive.TIMESTAMPTZ, zone);
    return new CommitBoundary.Time(Timestamps.toInstant((Long) micros));
  }

  private static SkipstoneException usage() {
    return ErrorCode.INVALID_ARGUMENT.error(
        "table_changes takes a path, a first version or timestamp, and perhaps a last one. Write it like table_changes('events', 3, 7).");
  }
}
