package dev.skipstone.expr.function.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.expr.function.text.CaseFold;
import dev.skipstone.expr.function.text.SubstringFinder;
import dev.skipstone.expr.function.text.Utf8;
import java.util.Arrays;
import java.util.Comparator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text to find in any case, where no letter or digit touches it. It serves one thread. */
public final class SearchTerm implements Sought {
  private static final Pattern WHOLE_NUMBER = Pattern.compile("-?[0-9]+");

  /** Only ASCII folds to these. The Kelvin sign folds to k, and so on for i and s. */
  private static final Pattern PLAIN_RUN = Pattern.compile("[\\p{ASCII}&&[^iksIKS]]+");

  private final CaseFold fold = new CaseFold();
  private final byte[] folded;
  private final boolean isNumber;
  private final @Nullable SubstringFinder finder;

  public SearchTerm(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    int length = fold.fold(bytes, 0, bytes.length);
    folded = Arrays.copyOf(fold.bytes(), length);
    isNumber = WHOLE_NUMBER.matcher(text).matches();
    finder =
        PLAIN_RUN
            .matcher(text)
            .results()
            .map(MatchResult::group)
            .max(Comparator.comparingInt(String::length))
            .map(run -> SubstringFinder.roughly(run.getBytes(UTF_8)))
            .orElse(null);
  }

  @Override
  public int candidates(BytesVector texts, int size, int[] rows) {
    if (finder != null) {
      return finder.select(texts, size, rows);
    }
    System.arraycopy(Batch.everyRow(size), 0, rows, 0, size);
    return size;
  }

  @Override
  public boolean wantsNumbers() {
    return isNumber;
  }

  /** Whether it occurs there. Empty text occurs nowhere. */
  @Override
  public boolean visit(byte[] text, int start, int end) {
    // Folding turns no byte into more than three.
    if (folded.length == 0 || 3L * (end - start) < folded.length) {
      return false;
    }
    int length = fold.fold(text, start, end);
    byte[] searched = fold.bytes();
    for (int at = 0; (at = Utf8.indexOf(searched, at, length, folded)) >= 0; at++) {
      if (Words.standsAlone(searched, at, at + folded.length, length)) {
        return true;
      }
    }
    return false;
  }
}
