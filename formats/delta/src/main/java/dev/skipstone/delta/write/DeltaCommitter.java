package dev.skipstone.delta.write;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.delta.log.LogFiles;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.commit.Committer;
import dev.skipstone.planner.commit.Operation;
import dev.skipstone.planner.commit.TableDefinition;
import dev.skipstone.planner.commit.Transaction;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableFormat;
import dev.skipstone.planner.table.TableRef;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts transactions on Delta tables. */
public final class DeltaCommitter implements Committer {
  @Override
  public String format() {
    return "delta";
  }

  @Override
  public @Nullable Snapshot find(String location, Context context) {
    return TableFormat.named(format()).recognises(location, context)
        ? TableRef.of(format(), location).open(context)
        : null;
  }

  @Override
  public Map<String, Long> markers(Snapshot table, Context context) {
    return Markers.of(BaseVersion.of(table).table(), context);
  }

  @Override
  public Transaction change(Snapshot table, Operation operation, Context context) {
    BaseVersion base = BaseVersion.of(table);
    return new DeltaTransaction(table.location(), base, base.state(), operation, context);
  }

  @Override
  public Transaction create(
      String location,
      TableDefinition definition,
      @Nullable Snapshot replaced,
      Operation operation,
      Context context) {
    String root = Storage.of(context).normalize(location);
    BaseVersion base = replaced == null ? null : BaseVersion.of(replaced);
    if (base == null) {
      checkVacant(root, Storage.of(context));
    } else {
      WriterFeatures.check(root, base.state(), operation.effect());
    }
    TableActions table = NewTable.define(root, definition, base == null ? null : base.state());
    return new DeltaTransaction(root, base, table, operation, context).withoutMarkers();
  }

  /**
   * VACUUM deletes whatever a table's log does not name, so a table must not adopt other files. An
   * old checkpoint would even pass for a later version of the new table.
   */
  private static void checkVacant(String root, Storage storage) {
    FileInfo occupant = storage.find(root);
    if (occupant == null) {
      occupant =
          storage.walk(root).stream()
              .filter(
                  file ->
                      LogFiles.isCheckpoint(file)
                          || !FileLayout.isOursOrHidden(file.path().substring(root.length())))
              .findFirst()
              .orElse(null);
    }
    if (occupant != null) {
      throw ErrorCode.ALREADY_EXISTS.error(
          "Cannot create a Delta table at %s: the file %s is in the way. Choose a new or empty directory.",
          root, occupant.path());
    }
  }
}
