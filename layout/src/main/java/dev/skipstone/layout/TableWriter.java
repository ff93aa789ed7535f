package dev.skipstone.layout;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.Field;
import dev.skipstone.layout.WriteSpec.Mode;
import dev.skipstone.layout.files.ChronologicalWrite;
import dev.skipstone.layout.files.FileSettings;
import dev.skipstone.layout.files.PartitionedWrite;
import dev.skipstone.layout.files.TableFiles;
import dev.skipstone.planner.commit.Committer;
import dev.skipstone.planner.commit.Operation;
import dev.skipstone.planner.commit.Operation.Effect;
import dev.skipstone.planner.commit.TableDefinition;
import dev.skipstone.planner.commit.TextLength;
import dev.skipstone.planner.commit.Transaction;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableRef;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to a table in one commit. Open it before the query that gives the rows is bound: then
 * an overwrite cannot miss a commit that its query did not see.
 */
public final class TableWriter {
  private final WriteSpec spec;
  private final Committer committer;
  private final @Nullable Snapshot existing;
  private final Context context;
  private boolean isDerived;
  private String advice = "";

  /** Set for a load, which orders its rows and commits even if there are none. */
  private @Nullable Consumer<Transaction> marking;

  TableWriter(WriteSpec spec, Committer committer, @Nullable Snapshot existing, Context context) {
    this.spec = spec;
    this.committer = committer;
    this.existing = existing;
    this.context = context;
  }

  /** Looks at what is at the location now. */
  public static TableWriter open(String format, WriteSpec spec, Context context) {
    Committer committer = Committer.of(format);
    Snapshot existing = committer.find(spec.location(), context);
    if (existing != null && spec.mode() == Mode.ERROR) {
      throw ErrorCode.ALREADY_EXISTS.error(
          "There is already a table at %s. Use MODE 'append' or 'overwrite', INSERT INTO or CREATE OR REPLACE, or choose another path.",
          existing.location());
    }
    return new TableWriter(spec, committer, existing, context);
  }

  /** Appends to this version of a table, or overwrites it. */
  public static TableWriter into(Snapshot table, boolean overwrite, Context context) {
    return new TableWriter(
        WriteSpec.to(table.location()).withMode(overwrite ? Mode.OVERWRITE : Mode.APPEND),
        Committer.of(table.ref().format()),
        table,
        context);
  }

  /**
   * Names the source tables, by location or id. If the target is one, concurrent changes conflict.
   */
  public TableWriter from(Set<String> tables) {
    isDerived =
        existing != null
            && (tables.contains(existing.location()) || tables.contains(existing.id()));
    return this;
  }

  /** Writes rows whose columns match the table's by name and kind, and returns how many. */
  public long write(List<Field> columns, BatchSource rows) {
    return run("WRITE", StoredField.of(columns), rows, false);
  }

  /** Writes all batches of a stream, which stays open. */
  public long write(ArrowReader batches) {
    ArrowRows rows = new ArrowRows(batches);
    return write(rows.columns(), BatchSource.serial(() -> rows));
  }

  /** Like {@link #write}, but casts values as SQL's INSERT does, such as text to a date. */
  public long insert(List<Field> columns, BatchSource rows) {
    return run("WRITE", StoredField.of(columns), rows, true);
  }

  /** Like {@link #insert}, but orders the rows by time, and lets the caller mark the commit. */
  long load(List<Field> columns, BatchSource rows, String files, Consumer<Transaction> mark) {
    advice =
        " The rows are from %s. COPY INTO takes files as they are, so do that in an INSERT that reads them; or give such files a table of their own."
            .formatted(files);
    marking = mark;
    return run("COPY INTO", StoredField.of(columns), rows, true);
  }

  /** Like {@link #load}, for rows that are no file's. */
  public long insertMarked(List<Field> columns, BatchSource rows, Consumer<Transaction> mark) {
    marking = mark;
    return insert(columns, rows);
  }

  /** The version that it writes after; null if there is no table yet. */
  public @Nullable Snapshot base() {
    return existing;
  }

  /** Like {@link #write}, for CREATE TABLE AS. */
  public long create(List<Field> columns, BatchSource rows) {
    return run(createName() + " AS SELECT", StoredField.of(columns), rows, false);
  }

  /** Creates a table without rows, whose columns may be NOT NULL or have a {@link TextLength}. */
  public void createEmpty(List<StoredField> columns) {
    run(createName(), columns, BatchSource.serial(() -> () -> null), false);
  }

  private String createName() {
    return spec.mode() == Mode.REPLACE ? "CREATE OR REPLACE TABLE" : "CREATE TABLE";
  }

  private long run(
      String operation, List<StoredField> columns, BatchSource source, boolean castsFreely) {
    if (existing != null && spec.mode() == Mode.IGNORE) {
      return 0;
    }
    try (Transaction transaction = begin(operation, columns)) {
      FileSettings settings =
          FileSettings.of(transaction, context)
              .with(
                  spec.compression(),
                  FileSettings.bloomColumns(transaction.dataColumns(), spec.bloomFilterColumns()));
      BatchSource fitted =
          new SchemaFit(transaction, castsFreely, advice, context)
              .apply(columns.stream().map(StoredField::field).toList(), source);
      TableFiles files = new TableFiles(transaction, settings, context);
      if (marking == null) {
        PartitionedWrite.run(LengthCheck.apply(transaction, fitted), files, context);
      } else {
        ChronologicalWrite.run(LengthCheck.apply(transaction, fitted), files, context);
        marking.accept(transaction);
      }
      if (marking != null || files.rows() > 0 || existing == null || spec.mode() != Mode.APPEND) {
        transaction.commit();
        AfterCommit.ofWrite(
            TableRef.of(committer.format(), transaction.location()),
            transaction,
            files.partitions(),
            context);
      }
      return files.rows();
    }
  }

  private Transaction begin(String name, List<StoredField> columns) {
    if (existing == null || spec.mode() == Mode.REPLACE) {
      Map<String, String> properties =
          FileSettings.remember(spec.properties(), spec.compression(), spec.bloomFilterColumns());
      return committer.create(
          spec.location(),
          new TableDefinition(columns, spec.partitionBy(), properties),
          existing,
          operation(name, spec.partitionBy()),
          context);
    }
    List<String> partitionBy = existing.partitionColumns().stream().map(StoredField::name).toList();
    if (!spec.partitionBy().isEmpty()
        && !String.join(",", spec.partitionBy()).equalsIgnoreCase(String.join(",", partitionBy))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot partition by %s: the table %s is partitioned by %s. Leave PARTITION_BY out, or use MODE 'replace'.",
          spec.partitionBy(), existing.location(), partitionBy);
    }
    return committer.change(existing, operation(name, partitionBy), context);
  }

  private Operation operation(String name, List<String> partitionBy) {
    String mode =
        switch (spec.mode()) {
          case ERROR -> "ErrorIfExists";
          case APPEND -> "Append";
          case OVERWRITE, REPLACE -> "Overwrite";
          case IGNORE -> "Ignore";
        };
    boolean overwrites = spec.mode() == Mode.OVERWRITE || spec.mode() == Mode.REPLACE;
    Effect append = isDerived ? Effect.DERIVED_APPEND : Effect.APPEND;
    return new Operation(
        overwrites ? Effect.OVERWRITE : append,
        name,
        Map.of("mode", mode, "partitionBy", Operation.listOf(partitionBy)),
        List.of());
  }
}
