package dev.skipstone.expr.function.kernel;

import static dev.skipstone.io.type.DataType.Primitive.BOOLEAN;
import static dev.skipstone.io.type.DataType.Primitive.DOUBLE;
import static dev.skipstone.io.type.DataType.Primitive.FLOAT;
import static dev.skipstone.io.type.DataType.Primitive.UUID;
import static dev.skipstone.io.type.DataType.Primitive.VARCHAR;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Numbers;
import dev.skipstone.core.value.TextBuffer;
import dev.skipstone.core.value.Timestamps;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.Packing;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Casts a batch: in a plain loop when no value can fail, and otherwise value by value. */
public final class CastKernel implements Kernel {
  private final Expr.Call call;
  private final Context context;
  private final DataType from;
  private final DataType to;
  private final ZoneId zone;
  private final Flattener operand;
  private final Buffers buffers = new Buffers();
  private @Nullable Kernel byValue;

  public CastKernel(Expr.Call call, Context context) {
    this.call = call;
    this.context = context;
    this.from = call.children().get(0).type();
    this.to = call.type();
    this.zone = context.settings().get(Settings.TIME_ZONE);
    this.operand = new Flattener(from);
  }

  @Override
  public Vector apply(Vector[] arguments, int size) {
    Vector quick = inOneLoop(arguments[0], size);
    if (quick != null) {
      return quick;
    }
    byValue = byValue == null ? byValue() : byValue;
    return byValue.apply(arguments, size);
  }

  private @Nullable Vector inOneLoop(Vector values, int size) {
    if ((from == FLOAT && to == DOUBLE)
        || (from == UUID && to == VARCHAR)
        || to.equals(from.signed())) {
      return values;
    }
    if (from.isTimestamp()
        && to.isTimestamp()
        && (from.isInstant() == to.isInstant() || zone.equals(ZoneOffset.UTC))) {
      return from.hasNanos() == to.hasNanos()
          ? values
          : from.hasNanos() ? toMicros(values, size) : null;
    }
    if (from.layout() == Layout.DOUBLE
        || !(from.isNumeric() || from == BOOLEAN)
        || !to.isNumeric()
        || to == FLOAT) {
      return null;
    }
    int scale = Casts.asDecimal(from).scale();
    int shift = to == DOUBLE ? scale : Casts.asDecimal(to).scale() - scale;
    if (shift < 0 || shift > DataType.Decimal.MAX_LONG_PRECISION) {
      return null;
    }
    return to == DOUBLE
        ? toDoubles(values, size, Numbers.powerOfTen(shift))
        : rescale(values, size, Numbers.powerOfTen(shift));
  }

  private @Nullable Vector toDoubles(Vector values, int size, long divisor) {
    long[] in = operand.words(values);
    // A wide decimal is rounded once, which dividing matches only if the dividend is exact.
    if (in == null || (from.layout() == Layout.OBJECT && Arithmetic.magnitude(in, size) > 0x1p53)) {
      return null;
    }
    double[] out = buffers.doubles(size);
    widen(in, out, size);
    if (divisor > 1) {
      divide(out, size, (double) divisor);
    }
    return new DoubleVector(out, buffers.nullsOfAny(size, values), size);
  }

  private static void widen(long[] in, double[] out, int size) {
    for (int i = 0; i < size; i++) {
      out[i] = (double) in[i];
    }
  }

  private static void divide(double[] values, int size, double divisor) {
    for (int i = 0; i < size; i++) {
      values[i] /= divisor;
    }
  }

  private @Nullable Vector rescale(Vector values, int size, long factor) {
    boolean isWide = to.layout() == Layout.OBJECT;
    if (!to.signed().equals(to)) {
      return null;
    }
    boolean isSafe = !Casts.canFail(from, to);
    if (isSafe && factor == 1 && from.layout() == to.layout()) {
      return values;
    }
    long[] in = operand.words(values);
    if (in == null
        || ((isWide || !isSafe)
            && Arithmetic.magnitude(in, size) * (double) factor * 1.001 > Arithmetic.mostOf(to))) {
      return null;
    }
    if (factor == 1 && from.layout() == to.layout()) {
      return values;
    }
    LongVector scaled =
        new LongVector(
            factor == 1 ? in : multiply(in, buffers.longs(size), size, factor),
            buffers.nullsOfAny(size, values),
            size);
    return isWide ? new ObjectVector(scaled, Packing.of(to)) : scaled;
  }

  private static long[] multiply(long[] in, long[] out, int size, long factor) {
    for (int i = 0; i < size; i++) {
      out[i] = in[i] * factor;
    }
    return out;
  }

  private Vector toMicros(Vector values, int size) {
    long[] in = operand.longs(values);
    long[] out = buffers.longs(size);
    for (int i = 0; i < size; i++) {
      out[i] = Timestamps.toMicros(in[i]);
    }
    return new LongVector(out, buffers.nullsOfAny(size, values), size);
  }

  private Kernel byValue() {
    boolean lenient = call.is(Expr.Call.TRY_CAST);
    if (!lenient && Casts.isTemporal(from) && to.layout() == Layout.LONG) {
      return RowKernel.ofLongs(
          call, context, false, row -> Casts.convertMoment(row.integer(0), from, to, zone));
    }
    if (to == VARCHAR && from.layout() == Layout.LONG) {
      TextBuffer text = new TextBuffer();
      return RowKernel.<BytesBuilder>writing(
          call,
          context,
          false,
          (row, out) ->
              out.appendText(ValueText.append(row.integer(0), from, zone, text.truncate(0))));
    }
    return RowKernel.writing(
        call,
        context,
        false,
        (row, out) ->
            out.appendValue(
                lenient
                    ? Casts.tryConvert(row.value(0), from, to, zone, true)
                    : Casts.convert(row.value(0), from, to, zone)));
  }
}
