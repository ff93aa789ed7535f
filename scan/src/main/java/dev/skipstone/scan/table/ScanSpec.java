package dev.skipstone.scan.table;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.planner.ScanOrder;
import dev.skipstone.planner.predicate.Predicate;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What all workers of one scan are asked for.
 *
 * @param keyTests the parts of the filter that an operator above will repeat
 */
record ScanSpec(
    String table,
    List<ColumnPath> outputs,
    List<StoredField> partitionColumns,
    Set<Predicate> keyTests,
    DynamicFilter dynamicFilter,
    @Nullable ScanOrder order,
    boolean splitsRowGroups,
    Context context) {
  boolean usesCache() {
    return context.settings().get(Settings.CACHE_SIZE) > 0;
  }

  boolean skips(SkippingStage stage) {
    return context.settings().skips(stage);
  }
}
