package dev.skipstone.layout;

import dev.skipstone.io.Context;
import dev.skipstone.planner.table.Snapshot;
import java.util.ServiceLoader;

/**
 * Keeps something that is derived from a table's files, such as an index, up to date. Found with
 * {@link ServiceLoader}.
 */
public interface CommitListener {
  /**
   * Called with the latest version after a write or OPTIMIZE has committed. A failure does not fail
   * the statement.
   */
  void committed(Snapshot table, Context context);
}
