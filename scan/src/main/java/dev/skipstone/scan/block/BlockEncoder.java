package dev.skipstone.scan.block;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.memory.LittleEndian;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.StructVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses the encodings of one column chunk's blocks, and has them share their dictionaries. */
public final class BlockEncoder {
  /** Text may take this many times what the file takes for it. */
  private static final double MOST_TEXT_RATIO = 2.9;

  /** And integers this many, where they have the choice of keeping their dictionary. */
  private static final double MOST_NUMBER_RATIO = 1.3;

  /** Integers are quicker to use as they are than through a dictionary that is larger than this. */
  private static final int SMALL_DICTIONARY = 2048;

  /** The size of a chunk: its rows, its bytes in the file, and those bytes decompressed. */
  public record Source(long rows, long storedBytes, long plainBytes) {}

  /** A reader's dictionary as it is kept, and where its entries went if they were moved. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Stored(Block dictionary, int @Nullable [] ids) {}

  private final Source source;
  private final BlockBuffers buffers;
  private final List<Block> dictionaries;

  /** By the object that the reader hands out; empty for one whose values replace its ids. */
  private final IdentityHashMap<FlatVector, Optional<Stored>> seen = new IdentityHashMap<>(4);

  /** The {@code dictionaries} are those of the chunk's earlier blocks. */
  public BlockEncoder(Source source, List<Block> dictionaries, BlockBuffers buffers) {
    this.source = source;
    this.dictionaries = new ArrayList<>(dictionaries);
    this.buffers = buffers.of(BlockEncoder.class);
  }

  /** Those that the blocks so far refer to. */
  public List<Block> dictionaries() {
    return dictionaries;
  }

  /** All of one of the {@link #dictionaries}, as the object that its blocks will be read with. */
  public static FlatVector entriesOf(Block dictionary, BlockBuffers buffers) {
    return DictionaryBlock.entriesOf(dictionary, buffers);
  }

  /**
   * Null unless the values would stay objects, or are text that would have to be compressed
   * although it may not be. A dictionary always may.
   */
  public @Nullable Refusal refusalOf(Vector values, boolean mayCompress) {
    FlatVector flat = values.flat();
    boolean compresses = mayCompress || values instanceof DictionaryVector;
    if (flat instanceof StructVector structs) {
      return structs.fields().stream()
          .map(field -> refusalOf(field, compresses))
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
    if (flat instanceof ListVector lists) {
      return refusalOf(lists.elements(), compresses);
    }
    if (flat instanceof BytesVector strings) {
      return compresses
              || TextBlock.fits(strings, bytes -> textAllowance(bytes, strings.size()), buffers)
          ? null
          : Refusal.TOO_LARGE;
    }
    return flat instanceof ObjectVector objects && objects.words() == null
        ? Refusal.TOO_WIDE
        : null;
  }

  public Block encode(Vector values) {
    return encode(values, values.size());
  }

  /** Adds a dictionary that no block may come to use. */
  public void keep(FlatVector dictionary) {
    if (seen.getOrDefault(dictionary, Optional.empty()).isEmpty()) {
      seen.put(dictionary, store(dictionary, true));
    }
  }

  /** One block with the rows of two, or null if it would take more than they do. */
  public @Nullable Block join(Block first, Block second, DataType type) {
    if (first instanceof DictionaryBlock head && second instanceof DictionaryBlock tail) {
      if (head.dictionary != tail.dictionary) {
        return null;
      }
      int[] ids = new int[head.size + tail.size];
      tail.ids.read(Batch.everyRow(tail.size), tail.size, ids, buffers);
      System.arraycopy(ids, 0, ids, head.size, tail.size);
      head.ids.read(Batch.everyRow(head.size), head.size, ids, buffers);
      return new DictionaryBlock(ids, ids.length, head.dictionary, buffers);
    }
    if (type.isNested() || first.getClass() != second.getClass()) {
      return null;
    }
    VectorBuilder both = VectorBuilder.of(type);
    both.appendAll(first.readAll(buffers));
    both.appendAll(second.readAll(buffers));
    return encode(both.build());
  }

  private Block encode(Vector values, int size) {
    if (values instanceof DictionaryVector encoded) {
      Stored stored = dictionaryFor(encoded.flat());
      if (stored == null) {
        return new IntegerBlock(lookUp(encoded, size), size, null, buffers);
      }
      int[] ids = encoded.ids();
      if (stored.ids() != null) {
        ids = buffers.ints(BlockBuffers.Use.IDS, size);
        Gather.pick(stored.ids(), encoded.ids(), size, ids);
      }
      return new DictionaryBlock(ids, size, stored.dictionary(), buffers);
    }
    if (values instanceof LongVector longs) {
      return new IntegerBlock(longs, size, null, buffers);
    }
    if (values instanceof DoubleVector doubles) {
      return new DoubleBlock(doubles, size, buffers);
    }
    if (values instanceof BytesVector strings) {
      return new TextBlock(strings, size, bytes -> textAllowance(bytes, size), buffers);
    }
    if (values instanceof ObjectVector objects) {
      return new IntegerBlock(requireNonNull(objects.words()), size, objects.packing(), buffers);
    }
    if (values instanceof ListVector lists) {
      return new ListBlock(lists, size, encode(lists.elements(), lists.offsets()[size]), buffers);
    }
    StructVector structs = (StructVector) values;
    return new StructBlock(
        structs, size, structs.fields().stream().map(field -> encode(field, size)).toList());
  }

  /** Their share of the chunk is taken by bytes or by rows. Parquet adds four bytes to each. */
  private long textAllowance(long bytes, int count) {
    double share =
        Math.max(
            (bytes + 4.0 * count) / (double) Math.max(1, source.plainBytes()),
            Math.min(1, count / (double) source.rows()));
    return Math.max(
        1 << 10, (long) (MOST_TEXT_RATIO * share * (double) source.storedBytes()) - count);
  }

  private @Nullable Stored dictionaryFor(FlatVector entries) {
    Optional<Stored> stored = seen.get(entries);
    if (stored == null) {
      stored = store(entries, false);
      seen.put(entries, stored);
    }
    return stored.orElse(null);
  }

  private Optional<Stored> store(FlatVector original, boolean isNeeded) {
    SortedDictionary sorted =
        original.size() <= SMALL_DICTIONARY ? SortedDictionary.of(original) : null;
    FlatVector entries = sorted == null ? original : sorted.entries();
    Block dictionary = find(entries);
    if (dictionary == null) {
      if (!isNeeded && isBestLookedUp(entries)) {
        return Optional.empty();
      }
      dictionary = encode(entries);
      dictionaries.add(dictionary);
    }
    return Optional.of(new Stored(dictionary, sorted == null ? null : sorted.ids()));
  }

  private boolean isBestLookedUp(FlatVector entries) {
    if (!(entries instanceof LongVector longs) || entries.size() <= SMALL_DICTIONARY) {
      return false;
    }
    int size = entries.size() - (entries.isNull(entries.size() - 1) ? 1 : 0);
    long[] range = PackedLongs.rangeOf(longs.values(), size);
    int inWord = Long.SIZE / Packed.bitsFor((range[1] - range[0]) | 1);
    double bits = (double) Long.SIZE / inWord;
    return bits * (double) source.rows()
            <= Byte.SIZE * MOST_NUMBER_RATIO * (double) source.storedBytes()
        || bits <= Packed.bitsFor(size) + 1;
  }

  private LongVector lookUp(DictionaryVector encoded, int size) {
    BlockBuffers own = buffers.of(LongVector.class);
    long[] values = own.longs(size);
    Gather.pick(((LongVector) encoded.flat()).values(), encoded.ids(), size, values);
    if (encoded.flat().nulls() == null) {
      return new LongVector(values, null, size);
    }
    boolean[] nulls = own.nulls(size);
    for (int row = 0; row < size; row++) {
      nulls[row] = encoded.isNull(row);
    }
    return new LongVector(values, nulls, size);
  }

  private @Nullable Block find(FlatVector entries) {
    for (Block known : dictionaries) {
      if (known.size == entries.size() && areEqual(known.readAll(buffers).flat(), entries)) {
        return known;
      }
    }
    return null;
  }

  /** Structs and lists are never taken for equal: their dictionaries only stand for a constant. */
  private static boolean areEqual(FlatVector some, FlatVector others) {
    boolean areEqual =
        some.getClass() == others.getClass()
            && !(some instanceof StructVector || some instanceof ListVector);
    for (int row = 0; areEqual && row < some.size(); row++) {
      areEqual =
          some.isNull(row) == others.isNull(row)
              && (some.isNull(row) || areEqual(some, others, row));
    }
    return areEqual;
  }

  private static boolean areEqual(FlatVector some, FlatVector others, int row) {
    if (some instanceof BytesVector a && others instanceof BytesVector b) {
      return LittleEndian.equal(
          a.data(), a.starts()[row], a.ends()[row], b.data(), b.starts()[row], b.ends()[row]);
    }
    if (some instanceof LongVector a && others instanceof LongVector b) {
      return a.values()[row] == b.values()[row];
    }
    return Objects.equals(some.get(row), others.get(row));
  }
}
