package dev.skipstone.planner.commit;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.planner.table.Snapshot;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The writing side of a table format, found with {@link ServiceLoader}. */
public interface Committer {
  static Committer of(String format) {
    for (Committer committer :
        ServiceLoader.load(Committer.class, Committer.class.getClassLoader())) {
      if (committer.format().equalsIgnoreCase(format)) {
        return committer;
      }
    }
    throw ErrorCode.UNSUPPORTED.error(
        "Cannot change a table in %s format. Copy it to a Delta table with COPY (...) TO 'path' (FORMAT delta).",
        format);
  }

  String format();

  /** The table at a location as it is now, or null if there is none. */
  @Nullable Snapshot find(String location, Context context);

  /** The latest version that each application has marked a commit with, up to this one. */
  Map<String, Long> markers(Snapshot table, Context context);

  /** Starts a change to this version of a table, or refuses one that the table does not allow. */
  Transaction change(Snapshot table, Operation operation, Context context);

  /** Starts a new table, in an empty place or as the next version of {@code replaced}. */
  Transaction create(
      String location,
      TableDefinition definition,
      @Nullable Snapshot replaced,
      Operation operation,
      Context context);
}
