package dev.skipstone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.runtime.IdleWork;
import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.io.SkipstoneException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarmUpTest {
  private final SkipstoneRuntime runtime = SkipstoneRuntime.builder().build();
  private final Skipstone db = Skipstone.open(Map.of(), runtime);

  @AfterEach
  void close() {
    runtime.close();
  }

  @Test
  void everyStatementOfTheRehearsalRunsAndNoFileIsWritten() {
    List<SkipstoneException> failures = new ArrayList<>();
    Rehearsal rehearsal = new Rehearsal(2, failures::add);
    int steps = 0;
    while (rehearsal.runNext()) {
      steps++;
    }
    assertThat(failures).isEmpty();
    assertThat(steps).isGreaterThan(20);
    assertThat(Path.of("/orders.parquet")).doesNotExist();
  }

  @Test
  void aStepThatWasCancelledIsTakenAgain() {
    List<SkipstoneException> failures = new ArrayList<>();
    Rehearsal rehearsal = new Rehearsal(1, failures::add);
    do {
      try (IdleWork idle = IdleWork.open()) {
        CompletableFuture.runAsync(() -> db.execute("SELECT 1")).join();
        assertThat(idle.isStopped()).isTrue();
        rehearsal.runNext();
      }
    } while (rehearsal.runNext());
    assertThat(failures).isEmpty();
  }

  @Test
  void aStatementOnAnotherThreadCancelsIdleWork() throws InterruptedException {
    CountDownLatch started = new CountDownLatch(1);
    CompletableFuture<Long> endless =
        CompletableFuture.supplyAsync(
            () -> {
              try (IdleWork idle = IdleWork.open();
                  Result rows = db.query("FROM range(1000000000000)")) {
                assertThat(idle.isStopped()).isFalse();
                started.countDown();
                return rows.stream().count();
              }
            });
    started.await();
    assertThat(db.execute("SELECT 1")).isOne();
    assertThat(endless)
        .failsWithin(Duration.ofMinutes(1))
        .withThrowableThat()
        .withMessageContaining("Another statement has started");
  }

  @Test
  void namedTablesGetTheirFootersButNoRowsAndAFaultyNameIsPassedOver(@TempDir Path directory) {
    db.execute(
        "COPY (FROM range(9000) t(i)) TO '"
            + directory
            + "/t' (FORMAT delta, BLOOM_FILTER_COLUMNS (i))");
    db.execute("CREATE VIEW a AS SELECT 1 AS x");
    db.execute("CREATE VIEW faulty AS FROM a");
    db.execute("DROP VIEW a");
    db.execute("CREATE VIEW t AS FROM delta_scan('" + directory + "/t')");
    String between = "SELECT i FROM t WHERE i = 77";
    runtime.clearCache();
    long cold = bytesRead(between);
    runtime.clearCache();
    while (db.session().metadata().loadNext(db.newContext())) {
      assertThat(db.query("SHOW CACHE").toList()).isEmpty();
    }
    assertThat(runtime.cachedBytes()).isPositive();
    assertThat(bytesRead(between)).isLessThan(cold);
  }

  @Test
  void itLeavesTheConnectionAsItWasAndEndsWhenToldTo() {
    db.warmUp(Duration.ofMillis(200));
    assertThat(db.tables()).isEmpty();
    assertThat(runtime.cachedBytes()).isZero();
    assertThat(db.warmUp(Duration.ZERO)).isFalse();
    try (Result running = db.query("FROM range(1000000000000)")) {
      assertThat(running.hasRows()).isTrue();
      assertThat(db.warmUp()).isFalse();
    }
    Thread.currentThread().interrupt();
    assertThat(db.warmUp()).isFalse();
    assertThat(Thread.interrupted()).isTrue();
    db.close();
    assertThat(db.warmUp()).isFalse();
  }

  private long bytesRead(String sql) {
    try (Result result = db.query(sql)) {
      assertThat(result.toList()).hasSize(1);
      return result.summary().scans().get(0).read().bytes();
    }
  }
}
