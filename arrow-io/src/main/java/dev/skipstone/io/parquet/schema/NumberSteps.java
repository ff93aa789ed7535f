package dev.skipstone.io.parquet.schema;

import dev.skipstone.core.memory.LittleEndian;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.Numbers;
import dev.skipstone.core.value.TypeUnion;
import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.Packing;
import dev.skipstone.io.parquet.decode.PhysicalValues;
import dev.skipstone.io.parquet.schema.Conversion.Step;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Decimal;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Layout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The steps from stored integers and decimals to any numeric type that holds them. */
final class NumberSteps {
  /**
   * Enough for the widest decimal that a schema may declare. Counting the digits of a far longer
   * one would take minutes.
   */
  private static final int MOST_BITS = 4096;

  /** Up to here, a double holds every whole number. */
  private static final long MOST_EXACT = 1L << 53;

  private NumberSteps() {}

  static void add(LeafColumn leaf, DataType target, List<Step> steps) {
    DataType source = leaf.type().type();
    int scale = leaf.type().scale();
    boolean unsigned = leaf.type().form() == LeafType.Form.UNSIGNED;
    boolean unsigned64 = unsigned && leaf.physical().type() == Type.INT64;
    if (unsigned && !unsigned64) {
      steps.add(ValueSteps.mapBelow(0, value -> value & 0xFFFF_FFFFL));
    }
    if (target == Primitive.VARCHAR) {
      steps.add((values, scratch) -> toText(values, scale));
    } else if (target.layout() == Layout.OBJECT) {
      Decimal decimal = (Decimal) target;
      boolean mayPack = scale == decimal.scale() && (unsigned64 || !decimal.unsigned());
      steps.add(
          (values, scratch) -> {
            LongVector words = mayPack ? toWords(values, unsigned64, scratch) : null;
            return words != null
                ? new ObjectVector(words, Packing.of(decimal))
                : toBigDecimals(values, unsigned64, scale, decimal);
          });
    } else if (target == Primitive.DOUBLE) {
      steps.add((values, scratch) -> toDoubles(values, leaf.type(), unsigned64, scratch));
    } else {
      if (leaf.physical().layout() == Layout.BYTES) {
        steps.add(NumberSteps::bigEndianToLongs);
      } else if (unsigned64) {
        steps.add(within(0, Long.MAX_VALUE));
      }
      if (target instanceof Decimal decimal && decimal.scale() > scale) {
        steps.add(multiply(Numbers.powerOfTen(decimal.scale() - scale)));
      }
      if (wholeDigits(target) < wholeDigits(source)
          || !target.signed().equals(target)
          || (target.isInteger() && !source.isInteger())) {
        steps.add(within(Numbers.min(target), Numbers.max(target)));
      }
    }
  }

  private static int wholeDigits(DataType type) {
    return type instanceof Decimal decimal
        ? decimal.precision() - decimal.scale()
        : Long.toString(Numbers.max(type)).length();
  }

  static Step multiply(long factor) {
    return (values, scratch) -> {
      long[] longs = ((LongVector) values).values();
      for (int i = 0; i < values.size(); i++) {
        longs[i] = values.isNull(i) ? 0 : Math.multiplyExact(longs[i], factor);
      }
      return values;
    };
  }

  static Step within(long least, long most) {
    return (values, scratch) -> {
      long[] longs = ((LongVector) values).values();
      for (int i = 0; i < values.size(); i++) {
        if ((longs[i] < least || longs[i] > most) && !values.isNull(i)) {
          throw new ArithmeticException();
        }
      }
      return values;
    };
  }

  private static FlatVector bigEndianToLongs(FlatVector values, PhysicalValues scratch) {
    BytesVector bytes = (BytesVector) values;
    long[] longs = scratch.longs(values.size());
    for (int i = 0; i < values.size(); i++) {
      int length = bytes.ends()[i] - bytes.starts()[i];
      longs[i] = bigEndian(bytes.data(), bytes.starts()[i], length);
      if (longs[i] == Packing.NONE && !values.isNull(i)) {
        longs[i] = new BigInteger(bytes.data(), bytes.starts()[i], length).longValueExact();
      }
    }
    return new LongVector(longs, values.nulls(), values.size());
  }

  /** A number of up to 16 bytes if it fits a long, and otherwise {@link Packing#NONE}. */
  private static long bigEndian(byte[] data, int start, int length) {
    long head = Long.reverseBytes(LittleEndian.getLong(data, start));
    if (length <= Long.BYTES) {
      return length == 0 ? 0 : head >> (Long.SIZE - Byte.SIZE * length);
    }
    long tail = Long.reverseBytes(LittleEndian.getLong(data, start + length - Long.BYTES));
    return length <= 2 * Long.BYTES && head >> (2 * Long.SIZE - Byte.SIZE * length) == tail >> 63
        ? tail
        : Packing.NONE;
  }

  /** Null unless all the numbers can be packed. */
  private static @Nullable LongVector toWords(
      FlatVector values, boolean unsigned, PhysicalValues scratch) {
    long[] words =
        values instanceof LongVector longs ? longs.values() : scratch.longs(values.size());
    for (int i = 0; i < values.size(); i++) {
      if (values instanceof BytesVector bytes) {
        words[i] = bigEndian(bytes.data(), bytes.starts()[i], bytes.ends()[i] - bytes.starts()[i]);
      }
      if ((!Packing.holds(words[i]) || (unsigned && words[i] < 0)) && !values.isNull(i)) {
        return null;
      }
    }
    return new LongVector(words, values.nulls(), values.size());
  }

  private static FlatVector toBigDecimals(
      FlatVector values, boolean unsigned, int scale, Decimal target) {
    Object[] numbers = new Object[values.size()];
    for (int i = 0; i < numbers.length; i++) {
      if (!values.isNull(i)) {
        BigDecimal number =
            number(values, i, unsigned, scale).setScale(target.scale(), RoundingMode.UNNECESSARY);
        if (!Numbers.holds(target, number)) {
          throw new ArithmeticException();
        }
        numbers[i] = number;
      }
    }
    return new ObjectVector(numbers, values.nulls(), numbers.length);
  }

  private static FlatVector toText(FlatVector values, int scale) {
    BytesBuilder text = new BytesBuilder();
    for (int i = 0; i < values.size(); i++) {
      text.appendValue(
          values.isNull(i) ? null : Bytes.of(number(values, i, false, scale).toPlainString()));
    }
    return text.build();
  }

  private static FlatVector toDoubles(
      FlatVector values, LeafType source, boolean unsigned, PhysicalValues scratch) {
    double[] doubles = scratch.doubles(values.size());
    long[] wholes =
        values instanceof LongVector longs && !unsigned && source.scale() == 0
            ? longs.values()
            : null;
    for (int i = 0; i < values.size(); i++) {
      if (wholes != null && wholes[i] >= -MOST_EXACT && wholes[i] <= MOST_EXACT) {
        doubles[i] = (double) wholes[i];
      } else {
        doubles[i] =
            values.isNull(i) ? 0 : toDouble(number(values, i, unsigned, source.scale()), source);
      }
    }
    return new DoubleVector(doubles, values.nulls(), values.size());
  }

  private static double toDouble(BigDecimal number, LeafType source) {
    try {
      return TypeUnion.exactDouble(number);
    } catch (ArithmeticException e) {
      throw new Conversion.UnfitValue(
          "it holds a number with more digits than a DOUBLE keeps. "
              + (source.isWideDecimal()
                  ? "Pass wide_decimal_as_string => true to read_parquet to get them all."
                  : "Read the file apart from those that store the column as floating point."));
    }
  }

  private static BigDecimal number(FlatVector values, int row, boolean unsigned, int scale) {
    if (values instanceof BytesVector bytes) {
      int length = bytes.ends()[row] - bytes.starts()[row];
      BigInteger unscaled =
          length == 0 ? BigInteger.ZERO : new BigInteger(bytes.data(), bytes.starts()[row], length);
      if (unscaled.bitLength() > MOST_BITS) {
        throw new ArithmeticException();
      }
      // A BigDecimal made from a long is smaller, and computes faster.
      return unscaled.bitLength() < Long.SIZE
          ? BigDecimal.valueOf(unscaled.longValue(), scale)
          : new BigDecimal(unscaled, scale);
    }
    long value = ((LongVector) values).values()[row];
    return unsigned ? Numbers.unsigned(value) : BigDecimal.valueOf(value, scale);
  }
}
