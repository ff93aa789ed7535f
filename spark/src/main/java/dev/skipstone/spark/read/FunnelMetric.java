package dev.skipstone.spark.read;

import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.planner.prune.Funnel;
import dev.skipstone.scan.table.PlanScan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** One figure of the skipping funnel. The driver counts files, and tasks what is within them. */
public final class FunnelMetric extends CustomSumMetric {
  private static final List<SkippingStage> FILE_STAGES =
      List.of(SkippingStage.PARTITIONS, SkippingStage.FILE_STATISTICS, SkippingStage.INDEXES);
  private static final List<SkippingStage> ROW_GROUP_STAGES =
      List.of(
          SkippingStage.INDEXES,
          SkippingStage.ROW_GROUPS,
          SkippingStage.BLOOMS,
          SkippingStage.DICTIONARIES,
          SkippingStage.PAGES);
  private static final List<String> PAGE_STAGES =
      List.of(SkippingStage.INDEXES.label(), SkippingStage.PAGES.label(), Funnel.LATE_DECODING);

  private final String name;

  private record Value(String name, long value) implements CustomTaskMetric {}

  /** Spark makes one by reflection, only to add up values. */
  public FunnelMetric() {
    this("");
  }

  private FunnelMetric(String name) {
    this.name = name;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return name;
  }

  public static CustomMetric[] all() {
    return Stream.of(
            ofDriver(Map.of(), 0, 0, 0),
            ofTask(new PlanScan.Progress(Map.of(), Amount.NOTHING, 0), 0))
        .flatMap(Arrays::stream)
        .map(value -> new FunnelMetric(value.name()))
        .toArray(CustomMetric[]::new);
  }

  public static CustomTaskMetric[] ofDriver(
      Map<String, Amount> removed, long tableFiles, long plannedFiles, long planningNanos) {
    long answered = amount(removed, Funnel.METADATA).files();
    long unexplained = tableFiles - plannedFiles - answered;
    List<Value> values = new ArrayList<>();
    values.add(new Value("files in table", tableFiles));
    for (SkippingStage stage : FILE_STAGES) {
      long files = amount(removed, stage.label()).files();
      values.add(skipped("files", stage.label(), files));
      unexplained -= files;
    }
    values.add(skipped("files", "limit", unexplained));
    values.add(new Value("files answered from metadata", answered));
    values.add(new Value("files planned", plannedFiles));
    values.add(new Value("planning time (ms)", planningNanos / 1_000_000));
    return values.toArray(CustomTaskMetric[]::new);
  }

  /** To the scan, row groups that belong to other tasks look as if an index had ruled them out. */
  static CustomTaskMetric[] ofTask(PlanScan.Progress progress, int rowGroupsOfOthers) {
    List<Value> values = new ArrayList<>();
    for (SkippingStage stage : ROW_GROUP_STAGES) {
      long groups = amount(progress.removed(), stage.label()).rowGroups();
      values.add(
          skipped(
              "row groups",
              stage.label(),
              stage == SkippingStage.INDEXES ? Math.max(0, groups - rowGroupsOfOthers) : groups));
    }
    PAGE_STAGES.forEach(
        stage -> values.add(skipped("pages", stage, amount(progress.removed(), stage).pages())));
    values.add(new Value("files read", progress.read().files()));
    values.add(new Value("row groups read", progress.read().rowGroups()));
    values.add(new Value("pages read", progress.read().pages()));
    values.add(new Value("bytes read", progress.read().bytes()));
    values.add(new Value("rows scanned", progress.rowsScanned()));
    return values.toArray(CustomTaskMetric[]::new);
  }

  private static Amount amount(Map<String, Amount> removed, String stage) {
    return removed.getOrDefault(stage, Amount.NOTHING);
  }

  private static Value skipped(String unit, String stage, long count) {
    return new Value(unit + " skipped: " + stage.replace('_', ' '), count);
  }
}
