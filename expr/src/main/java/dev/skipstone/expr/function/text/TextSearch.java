package dev.skipstone.expr.function.text;

import dev.skipstone.core.memory.MetadataCache;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the strings that match any of several patterns. It searches for the substrings that they
 * require, all in one pass, and tries a pattern only where one is found. It serves one thread.
 */
public final class TextSearch {
  /** So many vectorised passes still beat one pass of the automaton. */
  private static final int MOST_NEEDLES = 4;

  private static final int BATCHES_WITHOUT_SEARCH = 16;

  private final List<TextPattern> patterns;
  private final List<TextPattern> triedEverywhere = new ArrayList<>();
  private final List<SubstringFinder> needles = new ArrayList<>();

  /** For each substring that is searched for, the position of its pattern. */
  private final int[] owners;

  private final @Nullable SubstringSet automaton;
  private final @Nullable CaseMapper lowering;

  /** For each pattern, the last row that it was tried on. */
  private final int[] triedAt;

  private final int[] pauses = new int[MOST_NEEDLES];
  private boolean[] matched = new boolean[0];
  private int[] kept = new int[0];
  private int row;

  /** Either all of the patterns ignore case or none does. */
  public TextSearch(List<TextPattern> patterns, MetadataCache cache) {
    this.patterns = patterns;
    this.lowering = patterns.get(0).ignoresCase() ? new CaseMapper(false) : null;
    this.triedAt = new int[patterns.size()];
    List<Bytes> substrings = new ArrayList<>();
    IntStream.Builder positions = IntStream.builder();
    for (int i = 0; i < patterns.size(); i++) {
      TextPattern pattern = patterns.get(i);
      boolean quick =
          patterns.size() <= 2 * MOST_NEEDLES
              && pattern instanceof LikePattern like
              && like.isAnchored();
      List<Bytes> choices = quick ? List.of() : mostTelling(pattern.requiredSubstrings());
      if (choices.isEmpty()) {
        triedEverywhere.add(pattern);
      }
      for (Bytes choice : choices) {
        substrings.add(choice);
        positions.add(i);
      }
    }
    this.owners = positions.build().toArray();
    this.automaton =
        substrings.size() > MOST_NEEDLES
            ? SubstringSet.ofEnds(
                substrings, SubstringSet.affordableLength(substrings.size()), cache)
            : null;
    for (int i = 0; automaton == null && i < substrings.size(); i++) {
      needles.add(new SubstringFinder(substrings.get(i).array()));
    }
  }

  /** Sets the flag of each of the first {@code size} rows, null or not, to whether it matches. */
  public void test(BytesVector strings, int size, byte[] flags) {
    kept = kept.length < size ? new int[size] : kept;
    BytesVector searched = lowering == null ? strings : lowering.map(strings, size);
    matched = matched.length < size ? new boolean[size] : matched;
    Arrays.fill(matched, 0, size, false);
    for (int i = 0; i < needles.size(); i++) {
      TextPattern pattern = patterns.get(owners[i]);
      boolean certain = pattern instanceof LikePattern like && like.isSubstring();
      // A search that has just found nearly every row only adds to the work of matching them.
      boolean searches = certain || --pauses[i] < 0;
      int[] rows = searches ? kept : Batch.everyRow(size);
      int hits = searches ? needles.get(i).select(searched, size, kept) : size;
      if (searches) {
        pauses[i] =
            hits > size - size / 4 && needles.size() == patterns.size()
                ? BATCHES_WITHOUT_SEARCH
                : 0;
      }
      for (int hit = 0; hit < hits; hit++) {
        row = rows[hit];
        matched[row] = matched[row] || certain || matches(pattern, strings, searched);
      }
    }
    if (automaton != null) {
      Arrays.fill(triedAt, -1);
      IntPredicate confirm = substring -> confirm(owners[substring], strings, searched);
      for (row = 0; row < size; row++) {
        matched[row] =
            automaton.find(searched.data(), searched.starts()[row], searched.ends()[row], confirm);
      }
    }
    for (TextPattern pattern : triedEverywhere) {
      for (row = 0; row < size; row++) {
        matched[row] = matched[row] || matches(pattern, strings, searched);
      }
    }
    for (int i = 0; i < size; i++) {
      flags[i] = (byte) (matched[i] ? 1 : 0);
    }
  }

  private boolean confirm(int pattern, BytesVector strings, BytesVector searched) {
    boolean untried = triedAt[pattern] != row;
    triedAt[pattern] = row;
    return untried && matches(patterns.get(pattern), strings, searched);
  }

  private boolean matches(TextPattern pattern, BytesVector strings, BytesVector searched) {
    if (lowering != null
        && pattern instanceof Regex regex
        && !regex.hasRequired(searched.data(), searched.starts()[row], searched.ends()[row])) {
      return false;
    }
    BytesVector text = pattern instanceof Regex ? strings : searched;
    return pattern.matches(text.data(), text.starts()[row], text.ends()[row]);
  }

  /** The choices whose shortest is longest. */
  static List<Bytes> mostTelling(List<List<Bytes>> required) {
    List<Bytes> best = List.of();
    int bestLength = 0;
    for (List<Bytes> choices : required) {
      int length = Collections.min(choices, Comparator.comparingInt(Bytes::length)).length();
      if (length >= bestLength) {
        best = choices;
        bestLength = length;
      }
    }
    return best;
  }
}
