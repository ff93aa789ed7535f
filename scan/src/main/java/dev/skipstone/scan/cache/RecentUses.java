package dev.skipstone.scan.cache;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which statement last used each chunk or page, cached or not. It only guides admission, so it may
 * err.
 */
final class RecentUses {
  private static final int MOST_KEPT = 1 << 16;

  /** By a key's hash, the latest statement and the one before. */
  private final Map<Integer, long[]> statements = new ConcurrentHashMap<>();

  /** Notes a use, and returns the number of the last other statement with one, or else 0. */
  long note(int hash, long statement) {
    long[] uses = statements.get(hash);
    if (uses != null && uses[0] == statement) {
      return uses[1];
    }
    if (uses == null && statements.size() >= MOST_KEPT) {
      statements.clear();
    }
    long previous = uses == null ? 0 : uses[0];
    statements.put(hash, new long[] {statement, previous});
    return previous;
  }

  void forget(int hash) {
    statements.remove(hash);
  }

  void clear() {
    statements.clear();
  }
}
