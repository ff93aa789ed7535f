package dev.skipstone.delta.write;

import dev.skipstone.core.json.Json;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.delta.DeltaSnapshot;
import dev.skipstone.delta.LiveActions;
import dev.skipstone.delta.log.Action;
import dev.skipstone.planner.commit.Transaction;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps markers as {@code txn} actions. Those need no table feature, and every engine carries them
 * into its checkpoints. Version 0 voids one of our own.
 */
final class Markers {
  private static final long NEVER = Instant.parse("2200-01-01T00:00:00Z").toEpochMilli();

  private Markers() {}

  static Action action(String id, long version) {
    Map<String, Object> body = new LinkedHashMap<>();
    body.put("appId", id);
    body.put("version", version);
    // Where delta.setTransactionRetentionDuration is set, this keeps the marker from expiring.
    boolean lasts = id.startsWith(Transaction.OWN) && version > 0;
    body.put("lastUpdated", lasts ? NEVER : System.currentTimeMillis());
    return new Action("txn", body);
  }

  /** The id of the marker that an action sets, or null. */
  static @Nullable String of(Action action) {
    String id = action.kind().equals("txn") ? Json.text(action.body(), "appId") : null;
    return id == null || (id.startsWith(Transaction.OWN) && versionOf(action) == 0) ? null : id;
  }

  static Map<String, Long> of(DeltaSnapshot table, Context context) {
    Map<String, Long> markers = new LinkedHashMap<>();
    LiveActions.forEachTransaction(
        table,
        context,
        action -> Stream.ofNullable(of(action)).forEach(id -> markers.put(id, versionOf(action))));
    return markers;
  }

  private static long versionOf(Action action) {
    return Json.number(action.body(), "version", 0);
  }
}
