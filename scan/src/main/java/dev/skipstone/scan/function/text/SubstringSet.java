package dev.skipstone.scan.function.text;

import dev.skipstone.io.type.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** Finds any number of substrings in one pass: an Aho-Corasick automaton. Immutable. */
public final class SubstringSet {
  /** Bytes that no substring holds share class 0. */
  private final int[] classes = new int[256];

  private final int width;

  /**
   * At {@code state * width + class}: the next state times width, inverted if a substring ends
   * there.
   */
  private final int[] steps;

  /**
   * The substrings that end at a state, as lists linked through {@link #nextEnding}; -1 ends one.
   */
  private final int[] firstEnding;

  private final int[] nextEnding;

  /** No substring may be empty. Memory is four bytes per distinct prefix and distinct byte. */
  public SubstringSet(List<Bytes> substrings) {
    int used = 1;
    int mostStates = 1;
    for (Bytes substring : substrings) {
      mostStates += substring.length();
      for (byte b : substring.array()) {
        if (classes[b & 0xFF] == 0) {
          classes[b & 0xFF] = used++;
        }
      }
    }
    width = used;
    int[] next = new int[Math.multiplyExact(mostStates, width)];
    firstEnding = new int[mostStates];
    nextEnding = new int[substrings.size()];
    Arrays.fill(firstEnding, -1);
    int states = 1;
    for (int id = 0; id < substrings.size(); id++) {
      int state = 0;
      for (byte b : substrings.get(id).array()) {
        int step = state * width + classes[b & 0xFF];
        if (next[step] == 0) {
          next[step] = states++;
        }
        state = next[step];
      }
      nextEnding[id] = firstEnding[state];
      firstEnding[state] = id;
    }
    linkSuffixes(next, states);
    steps = new int[states * width];
    for (int i = 0; i < steps.length; i++) {
      steps[i] = firstEnding[next[i]] < 0 ? next[i] * width : ~(next[i] * width);
    }
  }

  /**
   * Offers the position in the list of each substring that occurs, once for each occurrence, until
   * {@code accept} returns true. Returns whether it did.
   */
  public boolean find(byte[] data, int start, int end, IntPredicate accept) {
    int state = 0;
    for (int at = start; at < end; at++) {
      state = steps[state + classes[data[at] & 0xFF]];
      if (state < 0) {
        state = ~state;
        for (int id = firstEnding[state / width]; id >= 0; id = nextEnding[id]) {
          if (accept.test(id)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** Breadth first, gives each state the missing steps and the endings of its longest suffix. */
  private void linkSuffixes(int[] next, int states) {
    int[] suffix = new int[states];
    int[] queue = new int[states];
    int queued = 1;
    for (int head = 0; head < queued; head++) {
      int state = queue[head];
      for (int c = 0; c < width; c++) {
        int child = next[state * width + c];
        int fallback = state == 0 ? 0 : next[suffix[state] * width + c];
        if (child == 0) {
          next[state * width + c] = fallback;
        } else {
          suffix[child] = fallback;
          queue[queued++] = child;
          appendEndings(child, firstEnding[fallback]);
        }
      }
    }
  }

  private void appendEndings(int state, int more) {
    int id = firstEnding[state];
    if (id < 0) {
      firstEnding[state] = more;
      return;
    }
    while (nextEnding[id] >= 0) {
      id = nextEnding[id];
    }
    nextEnding[id] = more;
  }
}
