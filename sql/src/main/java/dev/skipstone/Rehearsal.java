package dev.skipstone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.MemoryStorage;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.sql.parse.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs common statements on made-up tables, so that the JVM loads and compiles their code. It has a
 * runtime of its own whose only storage is memory, so it touches no file and no user's cache.
 */
final class Rehearsal {
  private static final int ROUNDS = 120;

  /** The rarer statements load their classes at once, but then wait until the rest is compiled. */
  private static final int ROUNDS_OF_COMMON = 40;

  private final Deque<String> script = new ArrayDeque<>(statementsOf("tables.sql"));
  private final Consumer<SkipstoneException> onFailure;
  private @Nullable Stage stage;

  private record Stage(SkipstoneRuntime runtime, Skipstone connection) {}

  /** A statement can fail for want of a module or a JVM flag, and is then passed over. */
  Rehearsal(int rounds, Consumer<SkipstoneException> onFailure) {
    this.onFailure = onFailure;
    List<String> common = statementsOf("common.sql");
    List<String> further = statementsOf("further.sql");
    for (int round = 0; round < rounds; round++) {
      // Columns come from the files alone, and through an empty cache, by turns.
      script.add(round % 2 == 0 ? "SET cache_size = 0" : "RESET cache_size");
      script.addAll(common);
      script.addAll(round == 0 || round >= ROUNDS_OF_COMMON ? further : List.of());
    }
  }

  /** Compiled code belongs to the JVM, so all connections share one. */
  static Rehearsal shared() {
    final class Holder {
      static final Rehearsal ONE =
          new Rehearsal(
              ROUNDS,
              failure -> {
                if (Boolean.getBoolean("trace")) failure.printStackTrace();
              });
    }
    return Holder.ONE;
  }

  /** Runs a statement, and returns false if none was left. A cancelled one is run again. */
  synchronized boolean runNext() {
    String sql = script.peek();
    if (sql == null) {
      return false;
    }
    long t0 = System.nanoTime();
    try (Result result = stage().connection().query(sql)) {
      for (Row row : result) {
        var unused = row.toString();
      }
      var unused = result.summary().toString();
    } catch (SkipstoneException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        return true;
      }
      onFailure.accept(e);
    }
    if (Boolean.getBoolean("trace"))
      System.err.println(
          "W "
              + java.lang.management.ManagementFactory.getRuntimeMXBean().getUptime()
              + " "
              + (System.nanoTime() - t0) / 1000000
              + " "
              + sql.strip().replace('\n', ' ').substring(0, Math.min(70, sql.strip().length())));
    script.remove();
    if (script.isEmpty()) {
      stage().runtime().close();
      stage = null;
    }
    return true;
  }

  private Stage stage() {
    if (stage == null) {
      SkipstoneRuntime runtime = SkipstoneRuntime.builder().build();
      Skipstone connection = Skipstone.open(Map.of(), runtime);
      connection.newContext().attachToRuntime(Storage.class, new MemoryStorage());
      stage = new Stage(runtime, connection);
    }
    return stage;
  }

  private static List<String> statementsOf(String resource) {
    try (InputStream in =
        System.getProperty("wdir") != null
            ? new java.io.FileInputStream(System.getProperty("wdir") + "/" + resource)
            : requireNonNull(Rehearsal.class.getResourceAsStream("rehearsal/" + resource))) {
      return Sql.split(new String(in.readAllBytes(), UTF_8)).stream().map(Sql.Piece::text).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
