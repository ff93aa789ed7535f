package dev.skipstone.scan.block;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.Order;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.RowBytes;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.io.parquet.bloom.BloomFilter;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A block gives back every bit of any rows, and its statistics hold for all of them. */
class BlockTest {
  private static final List<DataType> TYPES =
      List.of(
          Primitive.BIGINT,
          Primitive.DOUBLE,
          Primitive.VARCHAR,
          new DataType.Decimal(30, 2),
          new DataType.ListOf(Primitive.VARCHAR),
          new DataType.Struct(
              List.of(
                  new Field("a", Primitive.BIGINT),
                  new Field("b", new DataType.ListOf(Primitive.DOUBLE)))));

  private final BlockBuffers buffers = new BlockBuffers();

  @AfterEach
  void close() {
    buffers.close();
  }

  static LongStream seeds() {
    return LongStream.range(0, 4);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void anyRowsComeBack(long seed) {
    Random random = new Random(seed);
    for (int round = 0; round < 240; round++) {
      DataType type = TYPES.get(round % TYPES.size());
      int size = List.of(1, 2, 63, 64, 65, 1 + random.nextInt(4096), 4096).get(random.nextInt(7));
      Vector values = column(type, size, random);
      Block block = encoder(size, random.nextBoolean() ? 1 : 100).encode(values);
      for (double share : new double[] {0.002, 0.05, 0.6, 1}) {
        int[] rows = IntStream.range(0, size).filter(row -> random.nextDouble() < share).toArray();
        Vector read = block.read(rows, rows.length, buffers);
        assertThat(boxed(read, Batch.everyRow(rows.length), rows.length))
            .as("round %d", round)
            .isEqualTo(boxed(values, rows, rows.length));
      }
      if (!type.isNested()) {
        checkStatistics(block, boxed(values, Batch.everyRow(size), size));
      }
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void packedCodesAreFilteredAsTheirValuesWouldBe(long seed) {
    Random random = new Random(seed);
    int filtered = 0;
    for (int round = 0; round < 900; round++) {
      int size = List.of(1, 64, 65, 1 + random.nextInt(4096), 4096).get(random.nextInt(5));
      Vector values = column(TYPES.get(round % 3), size, random);
      Block block = encoder(size, 1).encode(values);
      ValueSet set = setNear(values, random);
      int from = random.nextBoolean() ? 0 : random.nextInt(size);
      int count = size - from;
      BitSet expected = new BitSet();
      long[] passing = new long[Batch.MAX_ROWS / Long.SIZE];
      for (int i = 0; i < count; i++) {
        if (i % 5 != 3) {
          passing[i / Long.SIZE] |= 1L << i;
          expected.set(i, !values.isNull(from + i) && set.contains(values.get(from + i)));
        }
      }
      if (new CodeFilter(set).apply(block, from, count, passing, buffers)) {
        assertThat(BitSet.valueOf(passing)).as("round %d, %s", round, set).isEqualTo(expected);
        filtered++;
      }
    }
    assertThat(filtered).isGreaterThan(300);
  }

  @Test
  void aRangeOfNumbersIsOneRangeOfIdsWhateverOrderTheyCameIn() {
    List<Long> entries = LongStream.range(0, 50).map(i -> i * 37 % 50 * 1_000_003).boxed().toList();
    int[] ids = IntStream.range(0, 64).map(row -> row % 50).toArray();
    Block block =
        encoder(64, 1).encode(new DictionaryVector(ids, Vector.of(Primitive.BIGINT, entries), 64));
    long[] passing = {(1L << 50) - 1};

    assertThat(new CodeFilter(ValueSet.below(20_000_000L)).apply(block, 0, 50, passing, buffers))
        .isTrue();
    assertThat(Long.bitCount(passing[0])).isEqualTo(20);
  }

  /** A few points and ranges whose ends are among the values. */
  private static ValueSet setNear(Vector values, Random random) {
    ValueSet set = ValueSet.NONE;
    for (int i = random.nextInt(3); i >= 0; i--) {
      Object low = values.get(random.nextInt(values.size()));
      Object high = random.nextBoolean() ? low : values.get(random.nextInt(values.size()));
      if (low != null) {
        set =
            set.union(
                high == null
                    ? ValueSet.above(low)
                    : ValueSet.atLeast(low).intersect(ValueSet.atMost(high)));
      }
    }
    return random.nextBoolean() ? set : set.complement();
  }

  private void checkStatistics(Block block, List<Object> all) {
    List<Object> present = all.stream().filter(Objects::nonNull).toList();
    BlockStatistics.Zone zone = BlockStatistics.zoneOf(block, buffers);
    BloomFilter filter = BlockStatistics.filterOf(block, buffers);
    assertThat(zone.nullCount())
        .isEqualTo(present.isEmpty() ? Bounds.ALL_NULL : all.size() - present.size());
    assertThat(present)
        .allMatch(
            value -> Order.compare(zone.min(), value) <= 0 && Order.compare(value, zone.max()) <= 0)
        .allMatch(value -> filter == null || filter.mayContain(BlockStatistics.hashOf(value)));
  }

  @Test
  void valuesTakeFewBits() {
    Random random = new Random(1);
    assertThat(bitsEach(Primitive.BIGINT, row -> 1_000_000_000_000L + random.nextInt(1000)))
        .isLessThan(11);
    assertThat(bitsEach(Primitive.BIGINT, row -> (long) (row / 16) * 1_000_003)).isLessThan(4);
    assertThat(bitsEach(Primitive.DOUBLE, row -> random.nextInt(10_000) / 100.0)).isLessThan(17);
    assertThat(bitsEach(Primitive.DOUBLE, row -> (double) random.nextFloat())).isLessThan(33);
    assertThat(bitsEach(Primitive.BIGINT, row -> null)).isLessThan(0.5);
  }

  @Test
  void textStaysWithinThreeTimesWhatItsFileTakes() {
    FlatVector lines =
        Vector.of(
            Primitive.VARCHAR,
            IntStream.range(0, 4096)
                .mapToObj(row -> Bytes.of(row % 7 + " GET /index.html " + row))
                .toList());
    long plain = RowBytes.atMost(lines) - 4 * 4096;
    for (long ratio : new long[] {1, 4, 12}) {
      Block block =
          new BlockEncoder(new BlockEncoder.Source(4096, plain / ratio, plain), List.of(), buffers)
              .encode(lines);
      assertThat(block.retainedBytes()).isLessThan(3 * plain / ratio);
    }
  }

  @Test
  void laterFillsShareTheDictionaryOfEarlierOnes() {
    List<Object> entries = List.of(Bytes.of("a"), Bytes.of("b"));
    BlockEncoder first = encoder(2, 1);
    Block head =
        first.encode(new DictionaryVector(new int[] {1}, Vector.of(Primitive.VARCHAR, entries), 1));
    BlockEncoder second =
        new BlockEncoder(new BlockEncoder.Source(2, 100, 100), first.dictionaries(), buffers);
    Block tail =
        second.encode(
            new DictionaryVector(new int[] {0}, Vector.of(Primitive.VARCHAR, entries), 1));

    assertThat(second.dictionaries()).hasSize(1);
    Vector both = second.join(head, tail, Primitive.VARCHAR).readAll(buffers);
    assertThat(boxed(both, Batch.everyRow(2), 2)).containsExactly(Bytes.of("b"), Bytes.of("a"));
  }

  private double bitsEach(DataType type, IntFunction<Object> value) {
    FlatVector values = Vector.of(type, IntStream.range(0, 4096).mapToObj(value).toList());
    return 8.0 * (double) encoder(4096, 1).encode(values).retainedBytes() / 4096;
  }

  private BlockEncoder encoder(int rows, long ratio) {
    return new BlockEncoder(
        new BlockEncoder.Source(rows, 30L * rows / ratio, 30L * rows), List.of(), buffers);
  }

  private static List<Object> boxed(Vector values, int[] rows, int count) {
    return Arrays.stream(rows, 0, count).mapToObj(values::get).toList();
  }

  /** With or without a dictionary, nulls and runs. */
  private static Vector column(DataType type, int size, Random random) {
    boolean hasDictionary = random.nextInt(3) == 0;
    int distinct = hasDictionary ? 1 + random.nextInt(random.nextBoolean() ? 20 : 5000) : size;
    double nulls = List.of(0.0, 0.0, 0.05, 0.9, 1.0).get(random.nextInt(5));
    double repeats = List.of(0.0, 0.0, 0.8, 0.98).get(random.nextInt(4));
    int kind = random.nextInt(65);
    List<Object> values = new ArrayList<>();
    int[] ids = new int[size];
    for (int i = 0; i < distinct; i++) {
      values.add(
          i > 0 && random.nextDouble() < repeats
              ? values.get(i - 1)
              : random.nextDouble() < nulls ? null : value(type, kind, random));
    }
    for (int i = 0; i < size; i++) {
      ids[i] = i > 0 && random.nextDouble() < repeats ? ids[i - 1] : random.nextInt(distinct);
    }
    FlatVector flat = Vector.of(type, values);
    return hasDictionary ? new DictionaryVector(ids, flat, size) : flat;
  }

  private static Object value(DataType type, int kind, Random random) {
    return switch (type.layout()) {
      case LONG -> kind == 0 ? Long.MIN_VALUE : random.nextLong() >> (Long.SIZE - kind);
      case OBJECT -> BigDecimal.valueOf(random.nextInt(), 2);
      case DOUBLE ->
          switch (kind % 4) {
            case 0 -> (random.nextInt(2001) - 1000) / 100.0;
            case 1 -> (double) random.nextFloat();
            case 2 ->
                List.of(-0.0, 0.0, 1.5, 1e300, Double.NaN, Double.NEGATIVE_INFINITY)
                    .get(random.nextInt(6));
            default -> random.nextGaussian();
          };
      case BYTES ->
          Bytes.of(
              kind % 2 == 0
                  ? "é".repeat(random.nextInt(4))
                  : "https://example.org/".repeat(kind % 4) + random.nextInt());
      case LIST ->
          IntStream.range(0, random.nextInt(4))
              .mapToObj(
                  i -> i == 2 ? null : value(((DataType.Repeated) type).element(), kind, random))
              .toList();
      case STRUCT ->
          type.children().stream().map(field -> value(field.type(), kind, random)).toList();
    };
  }
}
