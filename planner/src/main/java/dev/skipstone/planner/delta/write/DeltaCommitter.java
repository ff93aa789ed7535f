package dev.skipstone.planner.delta.write;

import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.commit.Committer;
import dev.skipstone.planner.commit.Operation;
import dev.skipstone.planner.commit.TableDefinition;
import dev.skipstone.planner.commit.Transaction;
import dev.skipstone.planner.delta.RatifiedCommits;
import dev.skipstone.planner.delta.StorageEngine;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableFormat;
import dev.skipstone.planner.table.TableRef;
import io.delta.kernel.TableManager;
import io.delta.kernel.exceptions.KernelEngineException;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.internal.SnapshotImpl;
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
  public Transaction change(Snapshot table, Operation operation, Context context) {
    if (RatifiedCommits.of(table.ref()) != null) {
      throw ErrorCode.UNSUPPORTED.error(
          "Cannot write to %s: it has the table feature catalogManaged, and Skipstone does not commit through a catalog. Write to it with another engine.",
          table.location());
    }
    SnapshotImpl base = load(table.location(), table.version(), context);
    return new DeltaTransaction(
        table.location(),
        base,
        new TableState(base.getProtocol(), base.getMetadata()),
        operation,
        context);
  }

  @Override
  public Transaction create(
      String location,
      TableDefinition definition,
      @Nullable Snapshot replaced,
      Operation operation,
      Context context) {
    String root = context.storage().normalize(location);
    SnapshotImpl base = replaced == null ? null : load(root, replaced.version(), context);
    if (base == null) {
      checkVacant(root, context.storage());
    } else {
      WriterFeatures.check(
          root, new TableState(base.getProtocol(), base.getMetadata()), operation.effect());
    }
    return new DeltaTransaction(
        root, base, NewTable.define(root, definition, base), operation, context);
  }

  static SnapshotImpl load(String location, long version, Context context) {
    try {
      SnapshotImpl snapshot =
          (SnapshotImpl)
              TableManager.loadSnapshot(location)
                  .atVersion(version)
                  .build(new StorageEngine(context));
      var unused =
          snapshot.getSchema(); // Parsed lazily, and it may hold a type that Kernel refuses.
      return snapshot;
    } catch (KernelException | KernelEngineException e) {
      if (e.getCause() instanceof SkipstoneException known) {
        throw known;
      }
      throw ErrorCode.UNSUPPORTED
          .error("Cannot write to %s: %s", location, e.getMessage())
          .causedBy(e);
    }
  }

  /** VACUUM deletes whatever a table's log does not name, so a table must not adopt other files. */
  private static void checkVacant(String root, Storage storage) {
    FileInfo occupant = storage.find(root);
    if (occupant == null) {
      occupant =
          storage.walk(root).stream()
              .filter(file -> !FileLayout.isOursOrHidden(file.path().substring(root.length())))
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
