package dev.skipstone.expr.eval;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.RowFlags;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.expr.function.kernel.Flattener;
import dev.skipstone.io.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** AND and OR, which ask each operand only about the rows that are still undecided. */
final class Logic {
  private Logic() {}

  static Selector all(List<Selector> operands) {
    return (batch, rows, count, kept) -> {
      int left = operands.get(0).select(batch, rows, count, kept);
      for (int i = 1; i < operands.size() && left > 0; i++) {
        left = operands.get(i).select(batch, kept, left, kept);
      }
      return left;
    };
  }

  static Selector any(List<Selector> operands) {
    return new Selector() {
      private int[] undecided = new int[0];
      private int[] passed = new int[0];
      private final RowFlags flags = new RowFlags();

      @Override
      public int select(Batch batch, int[] rows, int count, int[] kept) {
        undecided = Buffers.atLeast(undecided, count);
        passed = Buffers.atLeast(passed, count);
        System.arraycopy(rows, 0, undecided, 0, count);
        int left = count;
        for (int i = 0; i < operands.size() && left > 0; i++) {
          int found = operands.get(i).select(batch, undecided, left, passed);
          left = found == 0 ? left : flags.subtract(undecided, left, passed, found, undecided);
        }
        return left == count ? 0 : flags.subtract(rows, count, undecided, left, kept);
      }
    };
  }

  /** Selects by the value of any boolean expression. */
  static Selector whereEquals(ExprNode condition, boolean wanted) {

    RowFlags flags = new RowFlags();
    return (batch, rows, count, kept) -> {
      Vector truths = condition.evaluate(batch, rows, count);
      flags.setTrue(truths, count);
      if (!wanted) {
        flags.invert(count);
        flags.clearNulls(truths, count);
      }
      return flags.keep(rows, count, kept);
    };
  }

  /**
   * The three-valued result of OR, which a true operand decides, or of AND, which a false one does.
   */
  static ExprNode connective(List<ExprNode> operands, boolean isOr) {
    int deciding = isOr ? 1 : 0;
    return new ExprNode() {
      private final Buffers buffers = new Buffers();
      private final Flattener flattener = new Flattener(DataType.Primitive.BOOLEAN);
      private int[] undecided = new int[0];
      private int[] slots = new int[0];
      private final RowFlags flags = new RowFlags();

      @Override
      public Vector evaluate(Batch batch, int[] rows, int count) {
        undecided = Buffers.atLeast(undecided, count);
        slots = Buffers.atLeast(slots, count);
        System.arraycopy(rows, 0, undecided, 0, count);
        System.arraycopy(Batch.everyRow(count), 0, slots, 0, count);
        long[] out = buffers.longs(count);
        boolean[] nulls = null;
        int left = count;
        for (int operand = 0; operand < operands.size() && left > 0; operand++) {
          LongVector truths =
              (LongVector)
                  flattener.flatten(operands.get(operand).evaluate(batch, undecided, left));
          nulls = nulls == null && truths.mayHaveNulls() ? buffers.clearedNulls(count) : nulls;
          record(truths, left, out, nulls, flags.forRows(left));
          flags.keep(slots, left, slots);
          left = flags.keep(undecided, left, undecided);
        }
        return new LongVector(out, nulls, count);
      }

      private void record(
          LongVector truths, int count, long[] out, boolean @Nullable [] nulls, byte[] open) {
        long[] values = truths.values();
        boolean[] unknown = truths.nulls();
        for (int i = 0; i < count; i++) {
          int slot = slots[i];
          boolean isNull = unknown != null && unknown[i];
          int stillOpen = (((int) values[i] ^ deciding) | (isNull ? 1 : 0)) & 1;
          out[slot] = stillOpen ^ deciding;
          if (nulls != null && (isNull || nulls[slot])) {
            nulls[slot] = stillOpen == 1;
          }
          open[i] = (byte) stillOpen;
        }
      }
    };
  }
}
