package dev.skipstone.expr.function.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Timestamps;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Interval;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arguments of a call at one row, each known by its position. */
public final class ArgumentRow {
  /** Functions copy and box a value several times over, so a small heap lowers the limit. */
  private static final long MOST_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

  /** How many times over a rule may hold a string, as bytes and as UTF-16. */
  private static final int COPIES = 6;

  private static final int BYTES_PER_PIECE = 48;
  private static final int MOST_SHOWN_BYTES = 1 << 16;
  private static final int MOST_PARSED = 256;
  private final Expr.Call call;
  private final ZoneId zone;
  private final DataType[] types;
  private final FlatVector[] values;
  private final int[][] positions;
  private final @Nullable Object[] parsedConstants;
  private final Map<List<Object>, Object> parsedTexts = new HashMap<>();
  int at;

  ArgumentRow(Expr.Call call, Context context) {
    this.call = call;
    this.zone = context.settings().get(Settings.TIME_ZONE);
    this.types = call.children().stream().map(Expr::type).toArray(DataType[]::new);
    this.values = new FlatVector[types.length];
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
    return types[i];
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

  /** A date, time or timestamp in microseconds. */
  public long micros(int i) {
    return type(i) == DataType.Primitive.DATE
        ? Timestamps.startOfDay(integer(i))
        : type(i).hasNanos() ? Timestamps.toMicros(integer(i)) : integer(i);
  }

  /** What {@link #micros} leaves out. */
  public int spareNanos(int i) {
    return type(i).hasNanos() ? Timestamps.spareNanos(integer(i)) : 0;
  }

  /** The result of moving an argument to these microseconds, with any nanoseconds that it had. */
  public long moved(int i, long micros) {
    return resultType().hasNanos() ? Timestamps.toNanos(micros, spareNanos(i)) : micros;
  }

  /** Whether a date or timestamp is {@code 'infinity'} or {@code '-infinity'}. */
  public boolean isInfinite(int i) {
    return type(i) == DataType.Primitive.DATE
        ? Timestamps.isInfiniteDay(integer(i))
        : Timestamps.isInfinite(integer(i));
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
    requireRoom(i, COPIES);
    return Arrays.copyOfRange(data(i), start(i), end(i));
  }

  public String text(int i) {
    requireRoom(i, COPIES);
    return new String(data(i), start(i), length(i), UTF_8);
  }

  /** As {@link #text}, for a rule that may make an object of every few characters. */
  public String textToSplit(int i) {
    requireRoom(i, BYTES_PER_PIECE);
    return text(i);
  }

  public @Nullable Object valueOrNull(int i) {
    return Boxing.get(values[i], position(i), call.function());
  }

  /** The elements of a list that are not null, boxed. */
  public Stream<Object> present(int i) {
    return list(i).stream().filter(Objects::nonNull);
  }

  /** The elements of a list or the entries of a map, without boxing them; none if it is null. */
  public ListElements elements(int i) {
    return ListElements.of((ListVector) values[i], position(i));
  }

  /** An argument that is not null, boxed. */
  public Object value(int i) {
    return Objects.requireNonNull(valueOrNull(i));
  }

  /** The elements of a list, the entries of a map or the fields of a struct; none if it is null. */
  @SuppressWarnings("unchecked") // Every nested value is boxed as a list.
  public List<@Nullable Object> list(int i) {
    return isNull(i) ? List.of() : (List<@Nullable Object>) value(i);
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
    return known != null ? (T) known : parse(i, parser);
  }

  @SuppressWarnings("unchecked") // An argument is always parsed in the same way.
  private <T> T parse(int i, Function<String, T> parser) {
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

  /** Refuses to make a result of so many bytes, if that is too many for one value. */
  public void checkSize(long bytes) {
    if (bytes > MOST_BYTES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "The result of %s would pass the limit of %d MB for one value. Ask for less.",
          this, MOST_BYTES >> 20);
    }
  }

  /** The call with this row's values, for messages. */
  @Override
  public String toString() {
    List<String> shown = IntStream.range(0, values.length).mapToObj(this::show).toList();
    return values.length == 2 && !Character.isLetter(call.function().charAt(0))
        ? String.join(" " + call.function() + " ", shown)
        : call.function() + "(" + String.join(", ", shown) + ")";
  }

  private String show(int i) {
    if (Boxing.bytes(values[i], position(i), position(i) + 1) > MOST_SHOWN_BYTES) {
      return "a long " + type(i);
    }
    String text = ValueText.abbreviate(ValueText.format(valueOrNull(i), type(i), zone));
    return type(i).isNumeric() || type(i).isNested() || isNull(i) ? text : "'" + text + "'";
  }

  private void requireRoom(int i, int bytesPerByte) {
    Heap.requireRoom((long) length(i) * bytesPerByte, call.function());
  }
}
