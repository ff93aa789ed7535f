package dev.skipstone.engine.aggregate.state;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.type.DataType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums decimals of more than 18 digits: as integers while they are packed, and others apart. */
final class WideSum extends IntegerSum {
  private final BigDecimal zero;

  /** Empty until a batch comes that is not packed. */
  private Object[] others = new Object[0];

  WideSum(DataType.Decimal input, DataType result, boolean averages) {
    super(input, result, averages);
    this.zero = BigDecimal.valueOf(0, input.scale());
  }

  @Override
  public void resize(int capacity) {
    super.resize(capacity);
    if (others.length > 0) {
      resizeOthers();
    }
  }

  private void resizeOthers() {
    int old = others.length;
    others = Arrays.copyOf(others, counts.length);
    Arrays.fill(others, old, others.length, zero);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    Vector column = ObjectVector.wordsOf(arguments.column(0));
    if (column.flat() instanceof LongVector) {
      super.add(new Batch(List.of(column), column.size()), groups);
      return;
    }
    count(column, groups);
    for (int i = 0; i < column.size(); i++) {
      addOther(groups[i], column.get(i));
    }
  }

  @Override
  public void addAll(Batch arguments) {
    Vector column = ObjectVector.wordsOf(arguments.column(0));
    if (column.flat() instanceof LongVector) {
      super.addAll(new Batch(List.of(column), column.size()));
    } else {
      add(arguments, Batch.zeros(column.size()));
    }
  }

  private void addOther(int group, @Nullable Object value) {
    if (value instanceof BigDecimal number && number.signum() != 0) {
      if (others.length == 0) {
        resizeOthers();
      }
      others[group] = number.add((BigDecimal) others[group]);
    }
  }

  @Override
  public List<DataType> stateTypes() {
    List<DataType> types = new ArrayList<>(super.stateTypes());
    types.add(othersType());
    return types;
  }

  private DataType othersType() {
    return new DataType.Decimal(DataType.Decimal.MAX_PRECISION, zero.scale());
  }

  @Override
  public List<Vector> state(int groups) {
    List<Vector> columns = new ArrayList<>(super.state(groups));
    columns.add(
        others.length == 0
            ? DictionaryVector.constant(othersType(), null, groups)
            : new ObjectVector(others, null, groups));
    return columns;
  }

  @Override
  public void merge(Batch state, int[] rows, int[] groups, int count) {
    super.merge(state, rows, groups, count);
    Vector theirs = state.column(state.columns().size() - 1);
    for (int i = 0; i < count; i++) {
      addOther(groups[i], theirs.get(rows[i]));
    }
  }

  @Override
  void total(int group, VectorBuilder out) {
    if (others.length == 0) {
      super.total(group, out);
    } else {
      out.appendValue(finish(exactTotal(group).add((BigDecimal) others[group]), counts[group]));
    }
  }

  @Override
  public long retainedBytes() {
    return super.retainedBytes() + 68L * others.length;
  }
}
