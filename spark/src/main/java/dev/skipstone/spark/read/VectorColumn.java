package dev.skipstone.spark.read;

import dev.skipstone.core.value.Timestamps;
import dev.skipstone.core.variant.VariantKeys;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.StructVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Spark's view of one of our vectors. One class serves all types, so that every call inlines. */
final class VectorColumn extends ColumnVector {
  private final VectorColumn[] children;
  private final String name;
  private final boolean dropsNanos;
  private Vector vector = new LongVector(new long[0], null, 0);
  private int @Nullable [] ids;
  private boolean @Nullable [] nulls;
  private long[] longs = {};
  private double[] doubles = {};
  private ObjectVector objects = new ObjectVector(new Object[0], null, 0);
  private byte[] data = {};
  private int[] starts = {};
  private int[] ends = {};
  private int[] offsets = {};
  private int[] composedIds = {};

  private VectorColumn(DataType type, Field ours) {
    super(type);
    name = ours.name();
    dropsNanos = ours.type().hasNanos() && !type.equals(DataTypes.LongType);
    List<Field> members = ours.type().children();
    if (type instanceof StructType struct) {
      children = ofFields(struct, members);
    } else if (type instanceof ArrayType array) {
      children = new VectorColumn[] {new VectorColumn(array.elementType(), members.get(0))};
    } else if (type instanceof MapType map) {
      children =
          new VectorColumn[] {
            new VectorColumn(map.keyType(), members.get(0)),
            new VectorColumn(map.valueType(), members.get(1))
          };
    } else if (type instanceof VariantType) {
      Field half = new Field(name, Primitive.BLOB);
      children =
          new VectorColumn[] {
            new VectorColumn(DataTypes.BinaryType, half),
            new VectorColumn(DataTypes.BinaryType, half)
          };
    } else {
      children = new VectorColumn[0];
    }
  }

  static VectorColumn[] ofFields(StructType struct, List<Field> ours) {
    return IntStream.range(0, struct.size())
        .mapToObj(i -> new VectorColumn(struct.fields()[i].dataType(), ours.get(i)))
        .toArray(VectorColumn[]::new);
  }

  void show(Vector shown) {
    FlatVector flat = shown.flat();
    vector = shown;
    ids = shown instanceof DictionaryVector encoded ? encoded.ids() : null;
    nulls = flat.nulls();
    if (flat instanceof LongVector values) {
      longs = values.values();
    } else if (flat instanceof DoubleVector values) {
      doubles = values.values();
    } else if (flat instanceof ObjectVector values) {
      objects = values;
    } else if (flat instanceof BytesVector values) {
      data = values.data();
      starts = values.starts();
      ends = values.ends();
      if (type instanceof VariantType) {
        showHalves(values);
      }
    } else if (flat instanceof ListVector list) {
      offsets = list.offsets();
      if (type instanceof MapType) {
        showFields(list.elements());
      } else {
        children[0].show(list.elements());
      }
    } else {
      showFields(shown);
    }
  }

  /** Spark takes a variant as its value and then its keys. Ours is the keys and then the value. */
  private void showHalves(BytesVector variants) {
    int[] middles = new int[variants.size()];
    for (int i = 0; i < middles.length; i++) {
      middles[i] = variants.isNull(i) ? starts[i] : VariantKeys.end(data, starts[i]);
    }
    children[0].show(new BytesVector(data, middles, ends, nulls, middles.length));
    children[1].show(new BytesVector(data, starts, middles, nulls, middles.length));
    children[0].ids = ids;
    children[1].ids = ids;
  }

  /** Spark reads a field at its struct's row, so a dictionary of structs is handed down. */
  private void showFields(Vector structs) {
    List<Vector> fields = ((StructVector) structs.flat()).fields();
    for (int i = 0; i < children.length; i++) {
      children[i].show(
          structs instanceof DictionaryVector encoded
              ? children[i].compose(encoded, fields.get(i))
              : fields.get(i));
    }
  }

  private Vector compose(DictionaryVector structs, Vector field) {
    if (composedIds.length < structs.size()) {
      composedIds = new int[structs.size()];
    }
    for (int row = 0; row < structs.size(); row++) {
      composedIds[row] = field.flatRow(structs.ids()[row]);
    }
    return new DictionaryVector(composedIds, field.flat(), structs.size());
  }

  private int slot(int row) {
    return ids == null ? row : ids[row];
  }

  @Override
  public boolean hasNull() {
    return numNulls() > 0;
  }

  @Override
  public int numNulls() {
    int count = 0;
    for (int row = 0; nulls != null && row < vector.size(); row++) {
      count += isNullAt(row) ? 1 : 0;
    }
    return count;
  }

  @Override
  public boolean isNullAt(int row) {
    return nulls != null && nulls[slot(row)];
  }

  @Override
  public boolean getBoolean(int row) {
    return getLong(row) != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) getLong(row);
  }

  @Override
  public short getShort(int row) {
    return (short) getLong(row);
  }

  @Override
  public int getInt(int row) {
    return (int) getLong(row);
  }

  @Override
  public long getLong(int row) {
    return dropsNanos && !isNullAt(row) ? micros(longs[slot(row)]) : longs[slot(row)];
  }

  private long micros(long nanos) {
    if (Timestamps.spareNanos(nanos) != 0) {
      throw ErrorCode.INVALID_VALUE.error(
          "Column %s has nanoseconds, which Spark's timestamps cannot hold. Set spark.sql.legacy.parquet.nanosAsLong to true to read it as a count of them.",
          name);
    }
    return Timestamps.toMicros(nanos);
  }

  @Override
  public float getFloat(int row) {
    return (float) getDouble(row);
  }

  @Override
  public double getDouble(int row) {
    return doubles[slot(row)];
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    return vector.flat() instanceof LongVector
        ? Decimal.createUnsafe(getLong(row), precision, scale)
        : Decimal.apply(
            (BigDecimal) Objects.requireNonNull(objects.get(slot(row))), precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    int slot = slot(row);
    return isNullAt(row)
        ? null
        : UTF8String.fromBytes(data, starts[slot], ends[slot] - starts[slot]);
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    int slot = slot(row);
    return isNullAt(row) ? null : Arrays.copyOfRange(data, starts[slot], ends[slot]);
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    int slot = slot(row);
    return isNullAt(row)
        ? null
        : new ColumnarArray(children[0], offsets[slot], offsets[slot + 1] - offsets[slot]);
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    int slot = slot(row);
    return isNullAt(row)
        ? null
        : new ColumnarMap(
            children[0], children[1], offsets[slot], offsets[slot + 1] - offsets[slot]);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return children[ordinal];
  }

  @Override
  public void close() {
    // The arrays are borrowed from the scan.
  }
}
