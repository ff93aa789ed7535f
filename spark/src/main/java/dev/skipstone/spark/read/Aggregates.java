package dev.skipstone.spark.read;

import dev.skipstone.io.type.DataType;
import java.io.Serializable;
import java.util.List;

/**
 * COUNT, MIN and MAX by partition columns. A result row is the keys, and then each call's value.
 *
 * @param keyCount the keys are the scan's first columns
 */
public record Aggregates(int keyCount, List<Call> calls, List<DataType> outputTypes)
    implements Serializable {
  /** The functions that statistics can answer. */
  public enum Kind {
    COUNT,
    MIN,
    MAX
  }

  /** One function of the scan's column at {@code input}, or of {@link #WHOLE_ROW}. */
  public record Call(Kind kind, int input) implements Serializable {
    public static final int WHOLE_ROW = -1;
  }
}
