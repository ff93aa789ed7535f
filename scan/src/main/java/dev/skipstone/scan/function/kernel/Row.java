package dev.skipstone.scan.function.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Interval;
import dev.skipstone.io.type.ValueText;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BytesVector;
import dev.skipstone.io.vector.DictionaryVector;
import dev.skipstone.io.vector.DoubleVector;
import dev.skipstone.io.vector.FlatVector;
import dev.skipstone.io.vector.ListVector;
import dev.skipstone.io.vector.LongVector;
import dev.skipstone.io.vector.Vector;
import dev.skipstone.planner.expr.Expr;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The arguments of a call at one row, each known by its position. */
public final class Row {
  private static final int MOST_PARSED = 256;
  private final Expr.Call call;
  private final ZoneId zone;
  private final FlatVector[] values;
  private final int[][] positions;
  private final @Nullable Object[] parsedConstants;
  private final Map<List<Object>, Object> parsedTexts = new HashMap<>();
  int at;

  Row(Expr.Call call, Context context) {
    this.call = call;
    this.zone = context.settings().get(Settings.TIME_ZONE);
    this.values = new FlatVector[call.children().size()];
    this.positions = new int[values.length][];
    this.parsedConstants = new Object[values.length];
  }

  void load(Vector[] arguments, int size) {
    for (int i = 0; i < values.length; i++) {
      values[i] = arguments[i].flat();
      positions[i] =
          arguments[i] instanceof DictionaryVector encoded ? encoded.ids() : Batch.everyRow(size);
    }
  }

  public int count() {
    return values.length;
  }

  /** Whether an optional argument was given. */
  public boolean has(int i) {
    return i < values.length;
  }

  public DataType type(int i) {
    return call.children().get(i).type();
  }

  public Expr expression(int i) {
    return call.children().get(i);
  }

  public DataType resultType() {
    return call.type();
  }

  /** The session's time zone. */
  public ZoneId zone() {
    return zone;
  }

  public boolean isNull(int i) {
    return values[i].isNull(position(i));
  }

  public long integer(int i) {
    return ((LongVector) values[i]).values()[position(i)];
  }

  /** A count or position, held to a range in which sums of two do not overflow. */
  public int clamped(int i) {
    return (int) Math.max(-Integer.MAX_VALUE / 2, Math.min(Integer.MAX_VALUE / 2, integer(i)));
  }

  public double real(int i) {
    return ((DoubleVector) values[i]).values()[position(i)];
  }

  /** An integer or decimal. */
  public BigDecimal number(int i) {
    return type(i) instanceof DataType.Decimal decimal
        ? decimal.toNumber(value(i))
        : BigDecimal.valueOf(integer(i));
  }

  public Interval interval(int i) {
    return (Interval) value(i);
  }

  /** The array in which a string lies, from {@link #start} to {@link #end}. */
  public byte[] data(int i) {
    return ((BytesVector) values[i]).data();
  }

  public int start(int i) {
    return ((BytesVector) values[i]).starts()[position(i)];
  }

  public int end(int i) {
    return ((BytesVector) values[i]).ends()[position(i)];
  }

  public int length(int i) {
    return end(i) - start(i);
  }

  public byte[] bytes(int i) {
    return Arrays.copyOfRange(data(i), start(i), end(i));
  }

  public String text(int i) {
    return new String(data(i), start(i), length(i), UTF_8);
  }

  /** An argument that is not null, boxed. */
  public Object value(int i) {
    return Objects.requireNonNull(valueOrNull(i));
  }

  public @Nullable Object valueOrNull(int i) {
    return values[i].get(position(i));
  }

  /** The elements of a list, the entries of a map or the fields of a struct; none if it is null. */
  @SuppressWarnings("unchecked") // Every nested value is boxed as a list.
  public List<@Nullable Object> list(int i) {
    return isNull(i) ? List.of() : (List<@Nullable Object>) value(i);
  }

  /** The vector that holds a list's elements, from {@link #firstElement} on. */
  public Vector elements(int i) {
    return ((ListVector) values[i]).elements();
  }

  public int firstElement(int i) {
    return ((ListVector) values[i]).offsets()[position(i)];
  }

  public int elementCount(int i) {
    return ((ListVector) values[i]).offsets()[position(i) + 1] - firstElement(i);
  }

  /** The vector that holds an argument, at {@link #position}. */
  public FlatVector vector(int i) {
    return values[i];
  }

  public int position(int i) {
    return positions[i][at];
  }

  /** A pattern, format or name, parsed once for each text. An argument has only one parser. */
  @SuppressWarnings("unchecked") // The one parser of the argument made the remembered value.
  public <T> T parsed(int i, Function<String, T> parser) {
    Object known = parsedConstants[i];
    if (known != null) {
      return (T) known;
    }
    if (parsedTexts.size() > MOST_PARSED) {
      parsedTexts.clear();
    }
    String text = text(i);
    T value = (T) parsedTexts.computeIfAbsent(List.of(i, text), key -> parser.apply(text));
    if (call.children().get(i) instanceof Expr.Literal) {
      parsedConstants[i] = value;
    }
    return value;
  }

  /** The error for arguments that the function refuses. */
  public SkipstoneException invalid(String reason) {
    return ErrorCode.INVALID_ARGUMENT.error("Cannot compute %s: %s.", this, reason);
  }

  /** The call with this row's values, for messages. */
  @Override
  public String toString() {
    List<String> shown = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      String text = ValueText.abbreviate(ValueText.format(valueOrNull(i), type(i), zone));
      shown.add(type(i).isNumeric() || type(i).isNested() || isNull(i) ? text : "'" + text + "'");
    }
    return values.length == 2 && !Character.isLetter(call.function().charAt(0))
        ? String.join(" " + call.function() + " ", shown)
        : call.function() + "(" + String.join(", ", shown) + ")";
  }
}
