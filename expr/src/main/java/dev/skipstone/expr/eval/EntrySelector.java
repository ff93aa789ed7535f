package dev.skipstone.expr.eval;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.RowFlags;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.io.SkipstoneException;
import java.util.List;
import java.util.function.Function;

/** Tests a condition on one source, and if that has a dictionary, once for each entry in use. */
final class EntrySelector implements Selector {
  private final Function<Batch, Vector> source;
  private final Selector body;
  private final boolean canFail;
  private final RowFlags flags = new RowFlags();
  private int[] passing = new int[0];

  /** A state is 1 if the entry passes and 0 if not. */
  private final EntryStates entries;

  /** The body takes a batch whose only column is the source. */
  EntrySelector(Function<Batch, Vector> source, Selector body, boolean canFail, MemoBudget memos) {
    this.entries = new EntryStates(memos);
    this.source = source;
    this.body = body;
    this.canFail = canFail;
  }

  @Override
  public int select(Batch batch, int[] rows, int count, int[] kept) {
    Vector input = source.apply(batch);
    if (input instanceof DictionaryVector encoded) {
      FlatVector dictionary = encoded.flat();
      entries.switchTo(dictionary, count);
      // For a dictionary of numbers, testing every entry costs less than finding those in use.
      boolean isCheap =
          (count > 1 && dictionary.size() <= 2 * count) || dictionary instanceof LongVector;
      if (isCheap && !canFail && entries.knowsNone()) {
        entries.knowAll();
        decide(dictionary, Batch.everyRow(dictionary.size()), dictionary.size());
      }
      if (entries.isTracking()) {
        if (entries.expectsUnknown() || !lookUp(encoded, rows, count)) {
          int found = entries.findUnknown(encoded.ids(), rows, count);
          decide(dictionary, entries.unknown, found);
          lookUp(encoded, rows, count);
        }
        return flags.keep(rows, count, kept);
      }
    }
    return body.select(new Batch(List.of(input), batch.size()), rows, count, kept);
  }

  private void decide(FlatVector dictionary, int[] asked, int count) {
    passing = Buffers.atLeast(passing, count);
    try {
      int passed =
          count == 0
              ? 0
              : body.select(
                  new Batch(List.of(dictionary), dictionary.size()), asked, count, passing);
      markPassing(passed);
    } catch (SkipstoneException e) {
      entries.forget();
      throw e;
    }
  }

  private void markPassing(int count) {
    for (int i = 0; i < count; i++) {
      entries.states[passing[i]] = 1;
    }
  }

  /** Flags the rows that pass, and returns whether each one's entry had a state. */
  private boolean lookUp(DictionaryVector encoded, int[] rows, int count) {
    byte[] passes = flags.forRows(count);
    return (count == encoded.size()
            ? lookUp(entries.states, encoded.ids(), count, passes)
            : lookUp(entries.states, encoded.ids(), rows, count, passes))
        >= 0;
  }

  private static int lookUp(int[] states, int[] ids, int count, byte[] flags) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      int state = states[ids[i]];
      flags[i] = (byte) state;
      signs |= state;
    }
    return signs;
  }

  private static int lookUp(int[] states, int[] ids, int[] rows, int count, byte[] flags) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      int state = states[ids[rows[i]]];
      flags[i] = (byte) state;
      signs |= state;
    }
    return signs;
  }
}
