package dev.skipstone.sql.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.Skipstone;
import dev.skipstone.io.Context;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchReader;
import dev.skipstone.io.vector.BatchSource;
import dev.skipstone.layout.TableWriter;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableRef;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An append that read its own table is not blind. */
class DerivedAppendTest {
  @TempDir Path table;

  @Test
  void ofTwoThatReadOneVersionTheSecondFails() {
    try (Skipstone db = Skipstone.open()) {
      db.execute("CREATE TABLE t USING delta LOCATION '" + table + "' AS SELECT 1::BIGINT AS id");
      Context context = Context.withDefaults();
      Snapshot read = TableRef.of("delta", table.toString()).open(context);
      db.execute("INSERT INTO t SELECT 2 WHERE NOT EXISTS (SELECT * FROM t WHERE id = 2)");

      assertThatThrownBy(
              () -> appendTwo(TableWriter.into(read, false, context).from(Set.of(read.location()))))
          .hasMessageContaining("changed the rows that this statement read");
      assertThat(db.query("SELECT id FROM t").toList()).hasSize(2);
      assertThat(appendTwo(TableWriter.into(read, false, context))).isEqualTo(1);
    }
  }

  private static long appendTwo(TableWriter writer) {
    Batch row = Batch.of(List.of(Primitive.BIGINT), List.of(List.of(2L)));
    return writer.write(
        List.of(new Field("id", Primitive.BIGINT)),
        BatchSource.serial(() -> BatchReader.of(List.of(row))));
  }
}
