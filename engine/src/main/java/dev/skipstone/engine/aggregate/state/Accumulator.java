package dev.skipstone.engine.aggregate.state;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.type.DataType;
import java.util.List;

/**
 * The states of one aggregate for many groups. They can be viewed as columns, which is how they are
 * merged between workers and spilled.
 */
public interface Accumulator {
  /** Grows to hold this many groups. The new ones are empty. */
  void resize(int capacity);

  /** Says how many of the groups are in use, for an accumulator that can save work by knowing. */
  default void noteGroups(int count) {}

  /**
   * Adds row {@code i} to {@code groups[i]}. The caller has removed the rows that the function
   * ignores.
   */
  void add(Batch arguments, int[] groups);

  /** Whether it passes over nulls itself, which costs less than removing them. */
  default boolean skipsNulls() {
    return false;
  }

  /** Adds every row to group 0. */
  default void addAll(Batch arguments) {
    add(arguments, Batch.zeros(arguments.size()));
  }

  List<DataType> stateTypes();

  /** The states of the first groups. */
  List<Vector> state(int groups);

  /** Merges row {@code rows[i]} of a state into {@code groups[i]}. */
  void merge(Batch state, int[] rows, int[] groups, int count);

  /** Appends a group's result, and leaves the group as it is. */
  void result(int group, VectorBuilder out);

  long retainedBytes();

  /** Whether a group's state grows with its rows. */
  default boolean keepsRows() {
    return false;
  }
}
