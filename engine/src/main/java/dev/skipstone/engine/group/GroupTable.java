package dev.skipstone.engine.group;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.engine.aggregate.Aggregator;
import dev.skipstone.engine.hash.KeyTable;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keys and the aggregates' states for them. Without keys there is always one group. */
final class GroupTable {
  private final List<DataType> keyTypes;
  private final KeyTable keys;
  private List<Aggregator> aggregators;
  private final Gather hashGather = new Gather(DataType.Primitive.BIGINT);
  private int[] groups = new int[0];

  /** With {@code movesOn}, the groups may be merged into another table. */
  GroupTable(List<DataType> keyTypes, List<Aggregator> aggregators, boolean movesOn) {
    this.keyTypes = keyTypes;
    this.keys = new KeyTable(keyTypes, movesOn);
    this.aggregators = aggregators;
    resizeAggregators();
  }

  int size() {
    return keyTypes.isEmpty() ? 1 : keys.size();
  }

  /** Starts afresh, with room for about as many groups again. */
  void clear(List<Aggregator> fresh) {
    int expected = size() + size() / 8;
    keys.clear();
    aggregators = fresh;
    aggregators.forEach(aggregator -> aggregator.expect(expected));
    resizeAggregators();
  }

  /** The hash of each group's key, if they were kept. */
  long @Nullable [] hashes() {
    return keys.hashes();
  }

  boolean keysAscend() {
    return keys.ascends();
  }

  /** Whether known keys are found without a search of the hash table. */
  boolean findsKeysCheaply() {
    return keys.ascends() || keys.isNarrow();
  }

  void add(Batch rows, GroupInput input) {
    if (keyTypes.isEmpty()) {
      for (int aggregate : input.aggregates()) {
        aggregators.get(aggregate).addAll(rows);
      }
      return;
    }
    findGroups(input.keysOf(rows));
    addToGroups(rows, input);
  }

  /** Adds rows of one partition. */
  void addScattered(Batch rows, long @Nullable [] hashes, GroupInput input) {
    findScattered(input.keysOf(rows), hashes);
    addToGroups(rows, input);
  }

  private void addToGroups(Batch rows, GroupInput input) {
    for (int aggregate : input.aggregates()) {
      aggregators.get(aggregate).add(rows, groups);
    }
  }

  /** Adds rows of keys and then a result of each aggregate. */
  void addResults(Batch results) {
    findGroups(columns(results, 0, keyTypes.size()));
    for (int i = 0; i < aggregators.size(); i++) {
      aggregators.get(i).addResults(results.column(keyTypes.size() + i), groups);
    }
  }

  List<DataType> stateTypes() {
    List<DataType> types = new ArrayList<>(keyTypes);
    aggregators.forEach(aggregator -> types.addAll(aggregator.stateTypes()));
    return types;
  }

  Batch keys() {
    return new Batch(keys.keys().columns(), size());
  }

  /** A row for each group: the keys, then every aggregate's state. */
  Batch state() {
    List<Vector> columns = new ArrayList<>(keys.keys().columns());
    columns.addAll(aggregateStates().columns());
    return new Batch(columns, size());
  }

  Batch aggregateStates() {
    List<Vector> columns = new ArrayList<>();
    for (Aggregator aggregator : aggregators) {
      columns.addAll(aggregator.state().columns());
    }
    return new Batch(columns, size());
  }

  /** Adds some rows of another table's {@link #state}, with that table's {@link #hashes}. */
  void merge(Batch state, long @Nullable [] hashes, int[] rows, int count) {
    long[] picked =
        hashes == null
            ? null
            : ((LongVector)
                    hashGather.rows(new LongVector(hashes, null, state.size()), rows, count))
                .values();
    findScattered(columns(state, 0, keyTypes.size()).view(rows, count), picked);
    mergeIntoGroups(
        columns(state, keyTypes.size(), state.columns().size() - keyTypes.size()), rows, count);
  }

  /** Adds row {@code rows[i]} of some {@link #aggregateStates} under key {@code i}. */
  void merge(Batch rowKeys, Batch state, int[] rows) {
    findGroups(rowKeys);
    mergeIntoGroups(state, rows, rowKeys.size());
  }

  private void mergeIntoGroups(Batch state, int[] rows, int count) {
    int column = 0;
    for (Aggregator aggregator : aggregators) {
      int width = aggregator.stateTypes().size();
      aggregator.merge(columns(state, column, width), rows, groups, count);
      column += width;
    }
  }

  /** Appends one aggregate's results for a range of groups. */
  void results(int aggregate, int from, int to, VectorBuilder out) {
    Aggregator aggregator = aggregators.get(aggregate);
    for (int group = from; group < to; group++) {
      aggregator.result(group, out);
    }
  }

  long retainedBytes() {
    long bytes = keys.retainedBytes();
    for (Aggregator aggregator : aggregators) {
      bytes += aggregator.retainedBytes();
    }
    return bytes;
  }

  private void findGroups(Batch rowKeys) {
    if (needsSearch(rowKeys)) {
      keys.insert(rowKeys, groups);
      resizeAggregators();
    }
  }

  private void findScattered(Batch rowKeys, long @Nullable [] hashes) {
    if (!needsSearch(rowKeys)) {
      return;
    }
    if (hashes == null) {
      keys.insertScattered(rowKeys, groups);
    } else {
      keys.insert(rowKeys, hashes, groups);
    }
    resizeAggregators();
  }

  /** Makes room for the rows' groups. Without keys those are all 0 already. */
  private boolean needsSearch(Batch rowKeys) {
    if (groups.length < rowKeys.size()) {
      groups = new int[Batch.capacityFor(rowKeys.size())];
    }
    return !keyTypes.isEmpty();
  }

  private void resizeAggregators() {
    for (Aggregator aggregator : aggregators) {
      aggregator.resize(size());
    }
  }

  private static Batch columns(Batch batch, int from, int count) {
    return new Batch(batch.columns().subList(from, from + count), batch.size());
  }
}
