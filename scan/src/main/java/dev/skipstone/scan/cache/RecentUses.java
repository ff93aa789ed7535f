package dev.skipstone.scan.cache;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.DoubleAdder;
import org.jspecify.annotations.Nullable;

/**
 * Which statement last used each chunk or page, cached or not. It only guides admission, so it may
 * err.
 */
final class RecentUses {
  private static final int MOST_KEPT = 1 << 16;

  private final Map<Integer, Use> uses = new ConcurrentHashMap<>();

  /** One statement's use of a chunk or page. */
  static final class Use {
    private final long statement;

    /** The last other statement with a use, or 0. */
    final long previous;

    /** How often earlier statements have decoded the chunk, where a tenth of it counts as 0.1. */
    final double earlierPasses;

    final DoubleAdder passes = new DoubleAdder();

    private Use(long statement, @Nullable Use before) {
      this.statement = statement;
      this.previous = before == null ? 0 : before.statement;
      this.earlierPasses = before == null ? 0 : before.earlierPasses + before.passes.sum();
    }
  }

  Use note(int hash, long statement) {
    Use before = uses.get(hash);
    if (before != null && before.statement == statement) {
      return before;
    }
    if (before == null && uses.size() >= MOST_KEPT) {
      uses.clear();
    }
    Use use = new Use(statement, before);
    uses.put(hash, use);
    return use;
  }

  void forget(int hash) {
    uses.remove(hash);
  }

  void clear() {
    uses.clear();
  }
}
