package dev.skipstone.planner.delta;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.planner.table.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * When each remaining commit was made: its in-commit timestamp where the table has those, and else
 * its file's modification time, moved forward where needed so that the times ascend.
 */
final class CommitTimes {
  private static final String ENABLED = "delta.enableInCommitTimestamps";
  private static final String ENABLED_SINCE = "delta.inCommitTimestampEnablementVersion";

  private final DeltaLog log;
  private final List<FileInfo> commits;
  private final long[] fileTimes;

  /** The position of the first commit that has a timestamp of its own. */
  private final int firstStamped;

  CommitTimes(DeltaLog log, Snapshot latest) {
    this.log = log;
    this.commits =
        log.commits().stream()
            .filter(commit -> DeltaLog.versionOf(commit) <= latest.version())
            .toList();
    this.fileTimes = new long[commits.size()];
    for (int i = 0; i < fileTimes.length; i++) {
      fileTimes[i] =
          Math.max(commits.get(i).modified(), i == 0 ? Long.MIN_VALUE : fileTimes[i - 1] + 1);
    }
    String since = latest.properties().getOrDefault(ENABLED_SINCE, "0");
    long stampedFrom =
        Boolean.parseBoolean(latest.properties().get(ENABLED)) && since.matches("\\d{1,18}")
            ? Long.parseLong(since)
            : Long.MAX_VALUE;
    this.firstStamped =
        (int) commits.stream().filter(commit -> DeltaLog.versionOf(commit) < stampedFrom).count();
  }

  List<FileInfo> commits() {
    return commits;
  }

  /** The time in milliseconds of the commit at a position, given its {@code commitInfo}. */
  long millis(int position, @Nullable Object commitInfo) {
    return position < firstStamped
        ? fileTimes[position]
        : Json.number(commitInfo, "inCommitTimestamp", fileTimes[position]);
  }

  /** The version that was current at an instant. */
  long lastAtOrBefore(Instant instant) {
    int count = countBefore(instant.toEpochMilli() + 1);
    if (count == 0) {
      throw ErrorCode.NOT_FOUND.error(
          "The Delta table %s has no version at %s: its log starts at %s. Give a later timestamp.",
          log.root(), instant, Instant.ofEpochMilli(millis(0)));
    }
    return DeltaLog.versionOf(commits.get(count - 1));
  }

  /** The first version committed at or after an instant; one past the latest if there is none. */
  long firstAtOrAfter(Instant instant) {
    int count = countBefore(instant.minusNanos(1).toEpochMilli() + 1);
    return count == commits.size()
        ? DeltaLog.versionOf(commits.get(count - 1)) + 1
        : DeltaLog.versionOf(commits.get(count));
  }

  private int countBefore(long millis) {
    // Copying a table changes its file times, so they may be later than the stamps that follow.
    boolean isStamped = firstStamped < commits.size() && millis(firstStamped) < millis;
    int low = isStamped ? firstStamped : 0;
    int high = isStamped ? commits.size() : firstStamped;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (millis(middle) < millis) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private long millis(int position) {
    if (position < firstStamped) {
      return fileTimes[position];
    }
    try (ActionReader reader =
        ActionReader.open(commits.get(position), Set.of("commitInfo"), log.context())) {
      List<Object> actions = reader.next();
      return millis(position, actions == null ? null : Json.get(actions.get(0), "commitInfo"));
    }
  }
}
