package dev.skipstone.expr.function.search;

import dev.skipstone.core.vector.BytesVector;

/** What is looked for in every text of a value. It serves one thread. */
public interface Sought extends SearchedValues.Visitor {
  /** Writes at least the rows in which it occurs, ascending, and returns how many. */
  int candidates(BytesVector texts, int size, int[] rows);
}
