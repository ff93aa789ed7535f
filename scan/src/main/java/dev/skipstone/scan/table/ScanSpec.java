package dev.skipstone.scan.table;

import dev.skipstone.io.Context;
import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.StoredField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What all workers of one scan are asked for. */
record ScanSpec(
    List<ColumnPath> outputs,
    List<StoredField> partitionColumns,
    Restrictions restrictions,
    @Nullable BestFirst order,
    Context context) {
  boolean skips(SkippingStage stage) {
    return context.settings().skips(stage);
  }
}
