package dev.skipstone.bench.soak;

import dev.skipstone.Query;
import dev.skipstone.Result;
import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.ipc.ArrowReader;

/** What the soak's threads do. They share its connections, and a wrong answer throws. */
final class SoakClient implements AutoCloseable {
  /** How a statement ended. */
  enum Ending {
    CHECKED,
    CANCELLED,
    ABANDONED
  }

  private static final String HEAVY =
      "SELECT a.hash, count(*) FROM $t a JOIN $t b USING (host) WHERE a.hash < b.hash GROUP BY 1";

  /** Less than the table soon takes, so that blocks are evicted under running statements. */
  private static final String CACHE_SIZE = "2MB";

  private final SoakTable ledger;
  private final LongSupplier committedRows;
  private final Skipstone db = Skipstone.open(Map.of("cache_size", CACHE_SIZE));
  private final Skipstone spilling =
      Skipstone.open(Map.of("memory_limit", "2MB", "cache_size", CACHE_SIZE));
  private final Connection jdbc =
      DriverManager.getConnection("jdbc:skipstone:;cache_size=" + CACHE_SIZE);

  SoakClient(SoakTable ledger, LongSupplier committedRows) throws SQLException {
    this.ledger = ledger;
    this.committedRows = committedRows;
  }

  /** Runs one statement of a random kind. */
  Ending act() throws SQLException, IOException {
    long atLeast = committedRows.getAsLong();
    ThreadLocalRandom random = ThreadLocalRandom.current();
    switch (random.nextInt(20)) {
      case 0 -> {
        return cancel(random.nextInt(20));
      }
      case 1 -> {
        return timeOut(1 + random.nextInt(20));
      }
      case 2 -> {
        return abandon(random.nextInt(3));
      }
      case 3 -> requireVersion(selfJoin(), atLeast);
      case 4 -> requireVersion(spilledSort(), atLeast);
      case 5, 6 -> requireVersion(groups(), atLeast);
      case 7, 8 -> requireVersion(arrowScan(), atLeast);
      case 9, 10 -> requireVersion(newest(), atLeast);
      case 11, 12 -> requireVersion(summary(), atLeast);
      case 13 ->
          db.execute(
              random.nextInt(8) == 0 ? "CLEAR CACHE" : ledger.sql("CACHE SELECT hash FROM $t"));
      default ->
          lookUp(
              atLeast
                  - 1
                  - random.nextLong(random.nextBoolean() ? SoakTable.APPEND_ROWS : atLeast));
    }
    return Ending.CHECKED;
  }

  private long summary() {
    List<Row> answer = rows("SELECT count(*), min(id), max(id) FROM $t");
    long rows = number(answer.get(0), 0);
    require(number(answer.get(0), 1) == 0 && number(answer.get(0), 2) == rows - 1, answer);
    return rows;
  }

  private long groups() {
    List<Row> answer = rows("SELECT count(*), sum(id), min(id), host FROM $t GROUP BY host");
    long each = number(answer.get(0), 0);
    require(answer.size() == SoakTable.HOSTS, answer);
    for (Row group : answer) {
      long first = number(group, 2);
      require(
          number(group, 0) == each
              && number(group, 1) == first * each + SoakTable.HOSTS * SoakTable.sumOfIds(each)
              && ("host-" + first).equals(group.get(3)),
          answer);
    }
    return each * SoakTable.HOSTS;
  }

  /** The three scans must see the same version. */
  private long selfJoin() {
    Row answer =
        rows("SELECT count(*), sum(a.id), (SELECT count(*) FROM $t) FROM $t a FULL JOIN $t b USING (id)")
            .get(0);
    long rows = number(answer, 0);
    require(number(answer, 1) == SoakTable.sumOfIds(rows) && number(answer, 2) == rows, answer);
    return rows;
  }

  private long newest() throws SQLException {
    List<Long> ids = new ArrayList<>();
    try (PreparedStatement statement =
            jdbc.prepareStatement(ledger.sql("SELECT id FROM $t ORDER BY id DESC LIMIT 3"));
        ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        ids.add(rows.getLong(1));
      }
    }
    long last = ids.get(0);
    require(ids.equals(List.of(last, last - 1, last - 2)), ids);
    return last + 1;
  }

  private void lookUp(long id) {
    List<Row> answer = rows("SELECT id FROM $t WHERE hash = md5('" + id + "')");
    require(answer.size() == 1 && number(answer.get(0), 0) == id, id + " gave " + answer);
  }

  private long arrowScan() throws IOException {
    return countIds(db, "SELECT id, host FROM $t", false);
  }

  private long spilledSort() throws IOException {
    return countIds(spilling, "SELECT id, hash FROM $t ORDER BY id", true);
  }

  /** Checks that the first column has each id once. */
  private long countIds(Skipstone connection, String sql, boolean ordered) throws IOException {
    BitSet seen = new BitSet();
    int rows = 0;
    try (Result result = connection.query(ledger.sql(sql))) {
      ArrowReader batches = result.arrow();
      while (batches.loadNextBatch()) {
        BigIntVector ids = (BigIntVector) batches.getVectorSchemaRoot().getVector(0);
        for (int i = 0; i < ids.getValueCount(); i++, rows++) {
          require(!ordered || ids.get(i) == rows, "a row out of order");
          seen.set(Math.toIntExact(ids.get(i)));
        }
      }
    }
    require(seen.length() == rows && seen.cardinality() == rows, "missing or repeated ids");
    return rows;
  }

  private Ending cancel(int millis) {
    Query query = db.prepare(ledger.sql(HEAVY));
    CompletableFuture<Void> ended = new CompletableFuture<>();
    keepCancelling(query, millis, ended);
    try {
      return awaitCancel(query);
    } finally {
      ended.complete(null);
    }
  }

  /** A cancel that comes before the run starts has nothing to stop. */
  private static void keepCancelling(Query query, int millis, CompletableFuture<Void> ended) {
    CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Runnable::run)
        .execute(
            () -> {
              query.cancel();
              if (!ended.isDone()) {
                keepCancelling(query, 20, ended);
              }
            });
  }

  private Ending timeOut(int millis) {
    return awaitCancel(db.prepare(ledger.sql(HEAVY)).timeout(Duration.ofMillis(millis)));
  }

  private static Ending awaitCancel(Query query) {
    try (Result result = query.run()) {
      result.forEach(row -> {});
    } catch (SkipstoneException e) {
      if (e.code() != ErrorCode.CANCELLED) {
        throw e;
      }
    }
    return Ending.CANCELLED;
  }

  /** Reads a little and closes nothing. */
  private Ending abandon(int way) throws SQLException, IOException {
    switch (way) {
      case 0 -> jdbc.createStatement().executeQuery(ledger.sql("SELECT * FROM $t")).next();
      case 1 -> db.query(ledger.sql("SELECT * FROM $t")).arrow().loadNextBatch();
      default -> spilling.query(ledger.sql("SELECT * FROM $t ORDER BY hash"));
    }
    return Ending.ABANDONED;
  }

  /** How many statements are neither finished nor closed. */
  int runningStatements() throws SQLException {
    return db.runningStatements()
        + spilling.runningStatements()
        + jdbc.unwrap(Skipstone.class).runningStatements();
  }

  private List<Row> rows(String sql) {
    return db.query(ledger.sql(sql)).toList();
  }

  private static long number(Row row, int column) {
    return ((Number) Objects.requireNonNull(row.get(column))).longValue();
  }

  private static void requireVersion(long rows, long atLeast) {
    require(rows % SoakTable.APPEND_ROWS == 0, "a part of an append");
    require(rows >= atLeast, rows + " rows after " + atLeast + " were committed");
  }

  private static void require(boolean holds, Object answer) {
    if (!holds) {
      throw new IllegalStateException("An answer matches no committed version: " + answer);
    }
  }

  @Override
  public void close() throws SQLException {
    db.close();
    spilling.close();
    jdbc.close();
  }
}
