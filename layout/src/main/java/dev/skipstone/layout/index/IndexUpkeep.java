package dev.skipstone.layout.index;

import dev.skipstone.io.Context;
import dev.skipstone.layout.CommitListener;
import dev.skipstone.planner.table.Snapshot;

/** Keeps a table's indexes current after each of our own commits. */
public final class IndexUpkeep implements CommitListener {
  @Override
  public void committed(Snapshot table, Context context) {
    Indexes.of(table, context).refresh(false);
  }
}
