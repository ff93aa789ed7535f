package dev.skipstone.engine.spill;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.RowBytes;
import dev.skipstone.core.vector.StructVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch as bytes: the arrays of its vectors, one after another. Only the statement that wrote a
 * block reads it, so there is no header or version.
 */
final class BlockFormat {
  private ByteBuffer buffer;

  private BlockFormat(ByteBuffer buffer) {
    this.buffer = buffer.order(ByteOrder.nativeOrder());
  }

  /** The batch must come from a {@link BatchBuilder}, and so have no dictionaries or gaps. */
  static ByteBuffer encode(Batch batch) {
    long bytes = 64;
    for (Vector column : batch.columns()) {
      long values = RowBytes.atMost(column);
      bytes += 64 + values + Math.min(values / 8, 1 << 16); // With room for the null flags.
    }
    BlockFormat format = new BlockFormat(ByteBuffer.allocate((int) Math.min(1 << 30, bytes)));
    batch.columns().forEach(column -> format.write(column.flat()));
    return format.buffer.flip();
  }

  static Batch decode(ByteBuffer bytes, List<DataType> types, int rows) {
    BlockFormat format = new BlockFormat(bytes);
    return new Batch(types.stream().map(type -> format.read(type, rows)).toList(), rows);
  }

  private void write(FlatVector vector) {
    int rows = vector.size();
    boolean[] nulls = vector.nulls();
    advance(1).put((byte) (nulls == null ? 0 : 1));
    if (nulls != null) {
      ByteBuffer flags = advance(rows);
      for (int row = 0; row < rows; row++) {
        flags.put((byte) (nulls[row] ? 1 : 0));
      }
    }
    if (vector instanceof LongVector longs) {
      advance(8L * rows).asLongBuffer().put(longs.values(), 0, rows);
    } else if (vector instanceof DoubleVector doubles) {
      advance(8L * rows).asDoubleBuffer().put(doubles.values(), 0, rows);
    } else if (vector instanceof BytesVector bytes) {
      int length = rows == 0 ? 0 : bytes.ends()[rows - 1];
      advance(4L * rows).asIntBuffer().put(bytes.ends(), 0, rows);
      advance(length).put(bytes.data(), 0, length);
    } else if (vector instanceof ListVector lists) {
      advance(4L * rows + 4).asIntBuffer().put(lists.offsets(), 0, rows + 1);
      write(lists.elements().flat());
    } else if (vector instanceof StructVector structs) {
      structs.fields().forEach(field -> write(field.flat()));
    } else {
      for (int row = 0; row < rows; row++) {
        writeObject(vector.get(row));
      }
    }
  }

  private void writeObject(@Nullable Object value) {
    if (value instanceof Interval span) {
      advance(16).putInt(span.months()).putInt(span.days()).putLong(span.micros());
    } else if (value instanceof BigDecimal number) {
      byte[] digits = number.unscaledValue().toByteArray();
      advance(1L + digits.length).put((byte) digits.length).put(digits);
    }
  }

  private Vector read(DataType type, int rows) {
    boolean[] nulls = buffer.get() == 0 ? null : new boolean[rows];
    for (int row = 0; nulls != null && row < rows; row++) {
      nulls[row] = buffer.get() != 0;
    }
    return switch (type.layout()) {
      case LONG -> {
        long[] values = new long[rows];
        advance(8L * rows).asLongBuffer().get(values);
        yield new LongVector(values, nulls, rows);
      }
      case DOUBLE -> {
        double[] values = new double[rows];
        advance(8L * rows).asDoubleBuffer().get(values);
        yield new DoubleVector(values, nulls, rows);
      }
      case BYTES -> {
        int[] ends = readInts(rows);
        int[] starts = new int[rows + 1];
        System.arraycopy(ends, 0, starts, 1, rows);
        byte[] data = new byte[starts[rows]];
        buffer.get(data);
        yield new BytesVector(data, starts, ends, nulls, rows);
      }
      case LIST -> {
        int[] offsets = readInts(rows + 1);
        yield new ListVector(
            offsets, read(((DataType.Repeated) type).element(), offsets[rows]), nulls, rows);
      }
      case STRUCT ->
          new StructVector(
              type.children().stream().map(field -> read(field.type(), rows)).toList(),
              nulls,
              rows);
      case OBJECT -> {
        VectorBuilder values = VectorBuilder.of(type);
        for (int row = 0; row < rows; row++) {
          values.appendValue(nulls != null && nulls[row] ? null : readObject(type));
        }
        yield values.build();
      }
    };
  }

  private Object readObject(DataType type) {
    if (type instanceof DataType.Decimal decimal) {
      byte[] digits = new byte[buffer.get()];
      buffer.get(digits);
      return new BigDecimal(new BigInteger(digits), decimal.scale());
    }
    return new Interval(buffer.getInt(), buffer.getInt(), buffer.getLong());
  }

  private int[] readInts(int count) {
    int[] values = new int[count];
    advance(4L * count).asIntBuffer().get(values);
    return values;
  }

  /** Moves past the next bytes, growing the buffer if it lacks them, and returns a view of them. */
  private ByteBuffer advance(long bytes) {
    int start = buffer.position();
    int end = Math.toIntExact(start + bytes);
    if (end > buffer.limit()) {
      int capacity = (int) Math.max(end, Math.min(2L * end, 1 << 30));
      buffer = ByteBuffer.allocate(capacity).order(buffer.order()).put(buffer.flip());
    }
    return buffer.position(end).slice(start, end - start).order(buffer.order());
  }
}
