<#-- One class for each element type, since the JIT vectorises no loop that mixes them. -->
<@pp.dropOutputFile />
<#list [
  ["PackedInts", "int", "Integer", "", "ints(BlockBuffers.Use.CODES, "],
  ["PackedLongs", "long", "Long", "L", "longs("]
] as variant>
<#assign name = variant[0] type = variant[1] box = variant[2] suffix = variant[3] buffer = variant[4]>
<@pp.changeOutputFile name="dev/skipstone/scan/block/${name}.java" />
package dev.skipstone.scan.block;

import dev.skipstone.core.vector.Gather;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Packed ${type}s. Generated from Packed.ftl. */
final class ${name} extends Packed {
  final ${type} min;
  final ${type} max;
  private final ${type}[] words;

  private ${name}(
      ${type}[] values,
      int size,
      ${type} min,
      ${type} max,
      int width,
      long @Nullable [] runStarts,
      BlockBuffers buffers) {
    super(size, width, ${box}.SIZE, runStarts);
    this.min = min;
    this.max = max;
    this.words = new ${type}[wordCount];
    ${type}[] codes = runStarts == null ? values : firsts(values, runStarts, new ${type}[codeCount]);
    ${type}[] part = buffers.of(Packed.class).${buffer}wordCount);
    for (int stretch = 0; width > 0 && stretch * wordCount < codeCount; stretch++) {
      System.arraycopy(codes, stretch * wordCount, part, 0, lengthOf(stretch));
      insert(part, lengthOf(stretch), min, stretch * width, words);
    }
  }

  /** Packs the first values, and leaves them as they are. */
  static ${name} of(${type}[] values, int size, BlockBuffers buffers) {
    ${type}[] range = rangeOf(values, size);
    int width = bitsFor(range[1] - range[0]);
    long[] runStarts = Runs.ifFew(size, width, (from, to) -> changes(values, from, to));
    return new ${name}(values, size, range[0], range[1], width, runStarts, buffers);
  }

  /** The least and the greatest of the first values. */
  static ${type}[] rangeOf(${type}[] values, int size) {
    ${type} min = size == 0 ? 0 : values[0];
    ${type} max = min;
    for (int i = 0; i < size; i++) {
      if (values[i] < min || values[i] > max) {
        min = Math.min(min, values[i]);
        max = Math.max(max, values[i]);
      }
    }
    return new ${type}[] {min, max};
  }

  private static long changes(${type}[] values, int from, int to) {
    long bits = from == 0 ? 1 : 0;
    for (int i = Math.max(1, from); i < to; i++) {
      long difference = values[i] ^ values[i - 1];
      bits |= ((difference | -difference) >>> 63) << i;
    }
    return bits;
  }

  private static ${type}[] firsts(${type}[] values, long[] starts, ${type}[] into) {
    for (int word = 0, run = 0; word < starts.length; word++) {
      for (long bits = starts[word]; bits != 0; bits &= bits - 1) {
        into[run++] = values[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
      }
    }
    return into;
  }

  private static void insert(${type}[] values, int count, ${type} min, int shift, ${type}[] words) {
    for (int i = 0; i < count; i++) {
      words[i] |= (values[i] - min) << shift;
    }
  }

  long retainedBytes() {
    return retainedBytes(${box}.BYTES);
  }

  /** The first {@code count} of {@code rows}, which ascend. */
  void read(int[] rows, int count, ${type}[] into, BlockBuffers buffers) {
    if (width == 0) {
      Arrays.fill(into, 0, count, min);
    } else if (runStarts == null && count == size) {
      unpack(into);
    } else if (isBestPicked(count)) {
      pick(codesOf(rows, count, buffers), count, into);
    } else {
      ${type}[] all = buffers.of(Packed.class).${buffer}codeCount);
      unpack(all);
      if (runStarts == null || count < size) {
        Gather.pick(all, codesOf(rows, count, buffers), count, into);
      } else if (size < LONG_RUN * codeCount) {
        repeat(all, runStarts, size, into);
      } else {
        fill(all, runStarts, size, into);
      }
    }
  }

  private static void repeat(${type}[] runs, long[] starts, int size, ${type}[] into) {
    for (int row = 0, run = -1; row < size; row++) {
      run += (int) (starts[row >>> 6] >>> row) & 1;
      into[row] = runs[run];
    }
  }

  private static void fill(${type}[] runs, long[] starts, int size, ${type}[] into) {
    int from = 0;
    int run = 0;
    for (int word = 0; word < starts.length; word++) {
      for (long bits = word == 0 ? starts[0] - 1 : starts[word]; bits != 0; bits &= bits - 1) {
        int to = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        Arrays.fill(into, from, to, runs[run++]);
        from = to;
      }
    }
    Arrays.fill(into, from, size, runs[run]);
  }

  /** Loops are vectorised only where their arrays share an index, so each stretch is then moved. */
  private void unpack(${type}[] into) {
    for (int stretch = stretchOf(codeCount - 1); stretch >= 0; stretch--) {
      extract(words, stretch * width, mask(), min, into);
      System.arraycopy(into, 0, into, stretch * wordCount, stretch == 0 ? 0 : lengthOf(stretch));
    }
  }

  private static void extract(${type}[] words, int shift, ${type} mask, ${type} min, ${type}[] into) {
    for (int i = 0; i < words.length; i++) {
      into[i] = min + ((words[i] >>> shift) & mask);
    }
  }

  private void pick(int[] codes, int count, ${type}[] into) {
    ${type} mask = mask();
    for (int i = 0; i < count; i++) {
      int stretch = stretchOf(codes[i]);
      into[i] = min + ((words[codes[i] - stretch * wordCount] >>> (stretch * width)) & mask);
    }
  }

  /**
   * Gives each row a bit: whether an odd number of the edges lie at or below its value. There must
   * be no runs.
   */
  void mark(long[] edges, long[] bits, BlockBuffers buffers) {
    ${type}[] marks = buffers.of(Packed.class).${buffer}wordCount);
    Arrays.fill(marks, 0, wordCount, 0);
    ${type} ones = 0;
    for (int shift = 0; width > 0 && shift + width <= ${box}.SIZE; shift += width) {
      ones |= 1${suffix} << shift;
    }
    ${type} tops = ones << (width - 1);
    long flip = 0;
    boolean isSplit = false;
    for (long edge : edges) {
      if (edge <= min) {
        flip = ~flip;
      } else if (edge <= max) {
        flipAtLeast(words, <#if type == "int">(int) </#if>(edge - min) * ones, tops, marks);
        isSplit = true;
      }
    }
    Arrays.fill(bits, flip);
    if (isSplit) {
      merge(marks, wordCount, width, tops);
      for (int first = 0, shift = 0; first < size; first += wordCount, shift += width) {
        spread(marks, shift, width, first, Math.min(size, first + wordCount), bits);
      }
    }
  }

  /**
   * Compares all codes of a word at once, and flips the top bit of each that is at least the edge.
   * Setting the top bits before a subtraction keeps a borrow within its code, and what is left of
   * such a bit compares the lower bits. They decide where the top bits are equal.
   */
  private static void flipAtLeast(${type}[] words, ${type} edges, ${type} tops, ${type}[] marks) {
    ${type} inverse = ~edges;
    ${type} lowerBits = edges & ~tops;
    for (int i = 0; i < words.length; i++) {
      ${type} word = words[i];
      marks[i] ^= (word & inverse) | ((word | inverse) & ((word | tops) - lowerBits));
    }
  }

  /**
   * Merges each {@code width} words into one at the front, in which a code's place holds the marks
   * of that many consecutive rows.
   */
  private static void merge(${type}[] marks, int count, int width, ${type} tops) {
    ${type} merged = 0;
    int to = 0;
    int missing = width;
    for (int i = 0; i < count; i++) {
      merged = merged >>> 1 | (marks[i] & tops);
      if (--missing == 0) {
        marks[to++] = merged;
        merged = 0;
        missing = width;
      }
    }
    if (missing < width) {
      marks[to] = merged >>> missing;
    }
  }

  /** Flips the bits of the rows of one stretch that are marked. */
  private static void spread(${type}[] merged, int shift, int width, int from, int to, long[] bits) {
    long mask = -1L >>> -width;
    int inWord = Long.SIZE / width;
    int pieces = (to - from - 1) / width + 1;
    for (int first = 0, row = from; first < pieces; first += inWord, row += inWord * width) {
      long marks = 0;
      for (int i = Math.min(pieces, first + inWord) - 1; i >= first; i--) {
        marks = marks << width | ((merged[i] >>> shift) & mask);
      }
      bits[row / Long.SIZE] ^= marks << row;
      bits[row / Long.SIZE + 1] ^= (marks >>> 1) >>> ~row;
    }
  }

  private ${type} mask() {
    return -1${suffix} >>> -width;
  }
}
</#list>
