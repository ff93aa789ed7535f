package dev.skipstone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.settings.Settings;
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

  private final Deque<Runnable> steps = new ArrayDeque<>();
  private final Consumer<SkipstoneException> onFailure;
  private @Nullable Stage stage;

  private record Stage(SkipstoneRuntime runtime, Skipstone connection) {}

  /** A statement can fail for want of a module or a JVM flag, and is then passed over. */
  Rehearsal(int rounds, Consumer<SkipstoneException> onFailure) {
    this.onFailure = onFailure;
    List<Runnable> common = stepsOf("common.sql");
    List<Runnable> further = stepsOf("further.sql");
    steps.addAll(stepsOf("tables.sql"));
    for (int round = 0; round < rounds; round++) {
      // Columns come from the files alone, and through an empty cache, by turns.
      String cacheSize = round % 2 == 0 ? "0" : "auto";
      steps.add(
          () -> {
            stage().runtime().clearCache();
            stage().connection().set(Settings.CACHE_SIZE.name(), cacheSize);
          });
      steps.addAll(common);
      steps.addAll(round == 0 || round >= ROUNDS_OF_COMMON ? further : List.of());
    }
    steps.add(
        () -> {
          stage().runtime().close();
          stage = null;
        });
  }

  /** Compiled code belongs to the JVM, so all connections share one. */
  static Rehearsal shared() {
    final class Holder {
      static final Rehearsal ONE = new Rehearsal(ROUNDS, failure -> {});
    }
    return Holder.ONE;
  }

  /** Takes a step, and returns false if none was left. A cancelled one is taken again. */
  synchronized boolean runNext() {
    Runnable step = steps.peek();
    if (step == null) {
      return false;
    }
    try {
      Failures.explained(
          () -> {
            step.run();
            return true;
          });
    } catch (SkipstoneException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        return true;
      }
      onFailure.accept(e);
    }
    steps.remove();
    return true;
  }

  /** Values and summaries become text, as they would at a prompt. */
  private void run(String sql) {
    try (Result result = stage().connection().query(sql)) {
      for (Row row : result) {
        var unused = row.toString();
      }
      var unused = result.summary().toString();
    }
  }

  private Stage stage() {
    if (stage == null) {
      SkipstoneRuntime runtime = SkipstoneRuntime.builder().build();
      new Context(Settings.defaults(), runtime).attachToRuntime(Storage.class, new MemoryStorage());
      Skipstone connection = Skipstone.open(Map.of(), runtime);
      stage = new Stage(runtime, connection);
    }
    return stage;
  }

  private List<Runnable> stepsOf(String script) {
    try (InputStream in =
        requireNonNull(Rehearsal.class.getResourceAsStream("rehearsal/" + script))) {
      return Sql.split(new String(in.readAllBytes(), UTF_8)).stream()
          .<Runnable>map(piece -> () -> run(piece.text()))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
