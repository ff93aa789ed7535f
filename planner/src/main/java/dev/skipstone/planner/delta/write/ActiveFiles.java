package dev.skipstone.planner.delta.write;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.planner.delta.StorageEngine;
import dev.skipstone.planner.table.FilePaths;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Lists a snapshot's add actions as the log spells them, which a remove has to repeat. */
final class ActiveFiles {
  private ActiveFiles() {}

  /** By each file's full path, and without statistics. */
  static Map<String, JsonNode> of(String root, SnapshotImpl snapshot, Context context) {
    Map<String, JsonNode> files = new LinkedHashMap<>();
    try (CloseableIterator<FilteredColumnarBatch> batches =
        snapshot.getScanBuilder().build().getScanFiles(new StorageEngine(context))) {
      while (batches.hasNext()) {
        context.checkCancelled();
        for (Row row : batches.next().getRows().toInMemoryList()) {
          JsonNode add = LogJson.of(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
          files.put(
              FilePaths.resolve(root, FilePaths.fromUri(root, add.path("path").asText())), add);
        }
      }
    } catch (IOException e) {
      throw ErrorCode.IO.error("Cannot list the files of %s: %s", root, e.getMessage()).causedBy(e);
    }
    return files;
  }
}
