package dev.skipstone.expr.function.kernel;

import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.type.DataType;
import org.jspecify.annotations.Nullable;

/** Gives one operand of a loop as a flat vector. A constant is spread out only once. */
public final class Flattener {
  private final DataType type;
  private @Nullable VectorBuilder copies;
  private @Nullable FlatVector constant;
  private @Nullable FlatVector spread;

  public Flattener(DataType type) {
    this.type = type;
  }

  /** The result may have more rows than the operand. */
  public FlatVector flatten(Vector operand) {
    if (operand instanceof FlatVector flat) {
      return flat;
    }
    if (spread == null || operand.flat() != constant || spread.size() < operand.size()) {
      constant = null;
      copies = copies == null ? VectorBuilder.of(type) : copies;
      copies.clear();
      Buffers.limit(copies, operand.size());
      copies.appendAll(operand);
      spread = copies.build();
      constant = operand.flat().size() == 1 ? operand.flat() : null;
    }
    return spread;
  }

  public long[] longs(Vector operand) {
    return ((LongVector) flatten(operand)).values();
  }

  /** The values if they are longs, or wide ones that are packed; else null. */
  public long @Nullable [] words(Vector operand) {
    return ObjectVector.wordsOf(operand.flat()) instanceof LongVector
            && ObjectVector.wordsOf(flatten(operand)) instanceof LongVector words
        ? words.values()
        : null;
  }

  public double[] doubles(Vector operand) {
    return ((DoubleVector) flatten(operand)).values();
  }
}
