package dev.skipstone.io.parquet.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.core.value.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bitpacking.BitPackingValuesWriter;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayWriter;
import org.apache.parquet.column.values.plain.BooleanPlainValuesWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The decoders read what parquet-java encodes, in batches that straddle every kind of boundary. */
class DecodersTest {
  private static final int COUNT = 1237;
  private static final int[] BATCHES = {1, 7, 8, 9, 31, 32, 33, 505, COUNT};
  private static final int PAGE = 1 << 20;
  private static final HeapByteBufferAllocator HEAP = new HeapByteBufferAllocator();

  private final Random random = new Random(3);

  static IntStream widths() {
    return IntStream.range(0, 31);
  }

  @ParameterizedTest
  @MethodSource("widths")
  void readsRunsAndPackedValues(int width) throws IOException {
    int[] values = new int[COUNT];
    RunLengthBitPackingHybridEncoder encoder =
        new RunLengthBitPackingHybridEncoder(width, 64, PAGE, HEAP);
    for (int i = 0; i < COUNT; i++) {
      values[i] = i % 700 > 610 ? values[i - 1] : random.nextInt(1 << width);
      encoder.writeInt(values[i]);
    }
    byte[] bytes = toArray(encoder.toBytes());
    for (int batch : BATCHES) {
      HybridDecoder decoder = new HybridDecoder();
      decoder.reset(
          Arrays.copyOf(bytes, bytes.length + PageBuffer.PADDING),
          0,
          bytes.length,
          width,
          1 << width);
      int[] out = new int[COUNT + 1];
      for (int first = 0; first + batch <= COUNT; first += 2 * batch + 1) {
        decoder.read(first, batch, out, 1);
        assertThat(Arrays.copyOfRange(out, 1, batch + 1))
            .isEqualTo(Arrays.copyOfRange(values, first, first + batch));
        if (first + 2 * batch < COUNT) {
          decoder.pick(new int[] {0, batch}, 0, 2, first + batch, out, 0);
          assertThat(out).startsWith(values[first + batch], values[first + 2 * batch]);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 7, 8, 9, 15, 16, 17, 27, 28, 29})
  void refusesAnIdPastTheDictionaryWhereverItIs(int width) throws IOException {
    int bound = (1 << width) - 1 - random.nextInt(1 << (width - 2));
    for (int place = 3; place < 45; place++) {
      RunLengthBitPackingHybridEncoder encoder =
          new RunLengthBitPackingHybridEncoder(width, 64, PAGE, HEAP);
      for (int i = 0; i < 48; i++) {
        encoder.writeInt(i == place ? bound : i % 2 == 0 ? bound - 1 : random.nextInt(bound - 1));
      }
      byte[] bytes = toArray(encoder.toBytes());
      HybridDecoder decoder = new HybridDecoder();
      decoder.reset(
          Arrays.copyOf(bytes, bytes.length + PageBuffer.PADDING), 0, bytes.length, width, bound);
      decoder.read(0, place, new int[48], 0);
      assertThatThrownBy(() -> decoder.read(3, 42, new int[48], 0))
          .hasMessageContaining("outside 0 to " + (bound - 1));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 7, 12, 31, 40, 100, 127, 200})
  void findsTheLevelsThatEqualOne(int greatest) throws IOException {
    int[] levels = random.ints(COUNT, 0, greatest + 1).toArray();
    Arrays.fill(levels, 600, 700, greatest);
    for (int level : new int[] {0, greatest / 2, greatest}) {
      for (int batch : BATCHES) {
        HybridDecoder decoder = decoderOf(levels, greatest);
        for (int first = 0; first + batch <= COUNT; first += batch + 3) {
          long[] bits = new long[batch / Long.SIZE + 1];
          decoder.readEqual(first, batch, level, bits);
          BitSet expected = new BitSet();
          for (int i = 0; i < batch; i++) {
            expected.set(i, levels[first + i] == level);
          }
          assertThat(BitSet.valueOf(bits)).isEqualTo(expected);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 5, 6, 12, 40, 100, 200})
  void refusesALevelAboveTheGreatestWhereverItLies(int greatest) throws IOException {
    for (int at = 0; at < 20; at++) {
      int[] levels = random.ints(20, 0, greatest + 1).toArray();
      levels[at] = random.nextInt(greatest + 1, 1 << HybridDecoder.widthFor(greatest));
      HybridDecoder decoder = decoderOf(levels, greatest);
      assertThatThrownBy(() -> decoder.readEqual(0, levels.length, greatest, new long[1]))
          .hasMessageContaining("outside 0 to " + greatest);
    }
  }

  private static HybridDecoder decoderOf(int[] levels, int greatest) throws IOException {
    int width = HybridDecoder.widthFor(greatest);
    RunLengthBitPackingHybridEncoder encoder =
        new RunLengthBitPackingHybridEncoder(width, 64, PAGE, HEAP);
    for (int level : levels) {
      encoder.writeInt(level);
    }
    byte[] bytes = toArray(encoder.toBytes());
    HybridDecoder decoder = new HybridDecoder();
    decoder.reset(
        Arrays.copyOf(bytes, bytes.length + PageBuffer.PADDING),
        0,
        bytes.length,
        width,
        greatest + 1);
    return decoder;
  }

  @Test
  void readsDeprecatedBitPackedLevels() throws IOException {
    int[] levels = random.ints(COUNT, 0, 6).toArray();
    ValuesWriter writer = new BitPackingValuesWriter(5, 64, PAGE, HEAP);
    Arrays.stream(levels).forEach(writer::writeInteger);
    HybridDecoder decoder = new HybridDecoder();
    decoder.resetBitPacked(toArray(writer.getBytes()), 0, COUNT, 3, 6);
    int[] out = new int[COUNT];
    decoder.read(0, COUNT, out, 0);
    assertThat(out).isEqualTo(levels);
  }

  @Test
  void readsIntegers() throws IOException {
    IntFunction<Object> longs = i -> random.nextLong() >> (i / 20);
    IntFunction<Object> ints = i -> (long) (random.nextInt() >> (i / 40));
    check(new PlainValuesWriter(64, PAGE, HEAP), Encoding.PLAIN, Type.INT32, ints);
    check(new PlainValuesWriter(64, PAGE, HEAP), Encoding.PLAIN, Type.INT64, longs);
    check(
        new DeltaBinaryPackingValuesWriterForInteger(64, PAGE, HEAP),
        Encoding.DELTA_BINARY_PACKED,
        Type.INT32,
        ints);
    check(
        new DeltaBinaryPackingValuesWriterForLong(64, PAGE, HEAP),
        Encoding.DELTA_BINARY_PACKED,
        Type.INT64,
        longs);
    check(
        new ByteStreamSplitValuesWriter.LongByteStreamSplitValuesWriter(64, PAGE, HEAP),
        Encoding.BYTE_STREAM_SPLIT,
        Type.INT64,
        longs);
  }

  @Test
  void readsBooleans() throws IOException {
    IntFunction<Object> bits = i -> i % 100 < 40 || random.nextBoolean() ? 1L : 0L;
    check(new BooleanPlainValuesWriter(), Encoding.PLAIN, Type.BOOLEAN, bits);
    check(
        new RunLengthBitPackingHybridValuesWriter(1, 64, PAGE, HEAP),
        Encoding.RLE,
        Type.BOOLEAN,
        bits);
  }

  @Test
  void readsByteArrays() throws IOException {
    IntFunction<Object> text =
        i -> Bytes.of(i % 9 == 0 ? "" : "shared/" + i / 10 + "/" + random.nextInt(1000));
    check(new PlainValuesWriter(64, PAGE, HEAP), Encoding.PLAIN, Type.BYTE_ARRAY, text);
    check(
        new DeltaLengthByteArrayValuesWriter(64, PAGE, HEAP),
        Encoding.DELTA_LENGTH_BYTE_ARRAY,
        Type.BYTE_ARRAY,
        text);
    check(
        new DeltaByteArrayWriter(64, PAGE, HEAP), Encoding.DELTA_BYTE_ARRAY, Type.BYTE_ARRAY, text);
  }

  private static void check(
      ValuesWriter writer, Encoding encoding, Type type, IntFunction<Object> generator)
      throws IOException {
    List<Object> expected = IntStream.range(0, COUNT).mapToObj(generator).toList();
    for (Object value : expected) {
      switch (type) {
        case BOOLEAN -> writer.writeBoolean(value.equals(1L));
        case INT32 -> writer.writeInteger(((Long) value).intValue());
        case INT64 -> writer.writeLong((Long) value);
        default -> writer.writeBytes(Binary.fromConstantByteArray(((Bytes) value).array()));
      }
    }
    byte[] bytes = toArray(writer.getBytes());
    PhysicalType physical = PhysicalType.of(type, 0);
    PhysicalValues values = new PhysicalValues(new BufferAllowance());
    PageBuffer page = values.bytes();
    int at = page.allocate(bytes.length);
    System.arraycopy(bytes, 0, page.data(), at, bytes.length);
    int start = Transcoder.toPlain(encoding, physical, page, at, COUNT);
    for (int batch : BATCHES) {
      PlainDecoder decoder = new PlainDecoder(physical, page);
      decoder.reset(start, page.top());
      for (int first = 0; first + batch <= COUNT; first += batch + 3) {
        values.clear(physical.layout());
        decoder.read(first, batch, values);
        assertThat(IntStream.range(0, batch).mapToObj(values.toVector(batch, null)::get).toList())
            .as("%s %s", encoding, type)
            .isEqualTo(expected.subList(first, first + batch));
      }
    }
  }

  private static byte[] toArray(BytesInput bytes) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    bytes.writeAllTo(out);
    return out.toByteArray();
  }
}
