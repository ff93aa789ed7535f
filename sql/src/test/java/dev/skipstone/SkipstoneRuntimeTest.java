package dev.skipstone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.jdbc.SkipstoneDataSource;
import dev.skipstone.scan.Filter;
import dev.skipstone.scan.TableQuery;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SkipstoneRuntimeTest {
  @TempDir Path folder;
  private String table;

  @BeforeEach
  void writeTable() {
    table = folder.resolve("t").toString();
    try (Skipstone db = Skipstone.open()) {
      db.execute(
          "COPY (SELECT i, i % 4 AS p FROM range(100000) r(i)) TO '"
              + table
              + "' (FORMAT delta, PARTITION_BY (p))");
    }
    SkipstoneRuntime.shared().clearCache();
  }

  @Test
  void everyInterfaceStaysInTheRuntimeThatItIsGiven() throws Exception {
    try (SkipstoneRuntime runtime = SkipstoneRuntime.builder().workerThreads(1).build();
        Skipstone db = Skipstone.open(Map.of(), runtime);
        Skipstone fork = db.fork(Map.of())) {
      assertThat(sum(fork)).isEqualTo(4_999_950_000L);
      db.execute("CREATE BLOOMFILTER INDEX ON '" + table + "' FOR COLUMNS (i)");
      assertThat(db.table(table).where(Filter.equal("i", 5)).plan().files()).hasSize(1);
      try (ArrowReader batches = TableQuery.delta(table).in(runtime).read()) {
        assertThat(batches.loadNextBatch()).isTrue();
      }
      SkipstoneDataSource source = new SkipstoneDataSource();
      source.setRuntime(runtime);
      try (Connection connection = source.getConnection();
          Statement statement = connection.createStatement()) {
        assertThat(statement.executeQuery("FROM delta_scan('" + table + "')").next()).isTrue();
      }
      assertThat(runtime.cachedBytes()).isPositive();
      assertThat(SkipstoneRuntime.shared().cachedBytes()).isZero();
    }
  }

  @Test
  void itsSizesHold() {
    try (SkipstoneRuntime runtime =
            SkipstoneRuntime.builder().cacheBytes(0).memoryBytes(2 << 20).build();
        Skipstone db = Skipstone.open(Map.of(), runtime)) {
      assertThat(sum(db)).isEqualTo(4_999_950_000L);
      assertThat(runtime.cachedBytes()).isBetween(1L, 2L << 20);
      db.execute("CLEAR CACHE");
      assertThat(runtime.cachedBytes()).isZero();
      assertThatThrownBy(() -> db.execute("SELECT median(i) FROM range(2000000) r(i)"))
          .hasMessageContaining("of 2 MB");
      assertThat(runtime.reservedBytes()).isZero();
    }
    assertThatThrownBy(() -> SkipstoneRuntime.builder().workerThreads(0))
        .hasMessage("workerThreads is 0. Give 1 or more.");
  }

  @RepeatedTest(20) // Workers may be filling the cache at the moment of closing.
  void closingCancelsStatementsAndEndsThreads() throws Exception {
    SkipstoneRuntime runtime = SkipstoneRuntime.builder().build();
    try (Skipstone db = Skipstone.open(Map.of(), runtime)) {
      Thread worker =
          CompletableFuture.supplyAsync(
                  Thread::currentThread, Internals.contextOf(db).threads().workers())
              .get();
      try (Result open = db.query("FROM delta_scan('" + table + "')")) {
        runtime.close();
        assertThatThrownBy(open::toList).hasMessageContaining("runtime is closed");
      }
      assertThatThrownBy(() -> sum(db)).hasMessageContaining("runtime is closed");
      worker.join(20_000);
      assertThat(worker.isAlive()).isFalse();
      assertThat(runtime.cachedBytes()).isZero();
    }
  }

  @Test
  void nobodyCanCloseTheSharedOne() {
    SkipstoneRuntime.shared().close();
    try (Skipstone db = Skipstone.open()) {
      assertThat(sum(db)).isEqualTo(4_999_950_000L);
    }
  }

  private Object sum(Skipstone db) {
    return db.query("SELECT sum(i) FROM delta_scan('" + table + "')").toList().get(0).get(0);
  }
}
