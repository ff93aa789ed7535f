package dev.skipstone.io.format;

import dev.skipstone.io.storage.FileInfo;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Narrows down the notation of a column, value by value. */
public final class Guess {
  private final List<Notation> candidates;
  private boolean hasValues;
  private @Nullable Doubt doubt;

  /** A value that two notations read differently. */
  public record Doubt(String text, FileInfo file, long line, Notation first, Notation second) {}

  public Guess(List<Notation> candidates) {
    this.candidates = new ArrayList<>(candidates);
  }

  public void see(String text, FileInfo file, long line) {
    hasValues = true;
    Notation best = null;
    Object bestValue = null;
    for (Iterator<Notation> each = candidates.iterator(); each.hasNext(); ) {
      Notation candidate = each.next();
      Object value = candidate.parse(text);
      if (value == null) {
        each.remove();
        if (doubt != null
            && (candidate.equals(doubt.first()) || candidate.equals(doubt.second()))) {
          doubt = doubtAmongTheRest(doubt);
        }
      } else if (best == null) {
        best = candidate;
        bestValue = value;
      } else if (doubt == null && areRivals(best, candidate) && !value.equals(bestValue)) {
        doubt = new Doubt(text, file, line, best, candidate);
      }
    }
  }

  public Notation best() {
    return hasValues && !candidates.isEmpty() ? candidates.get(0) : Notation.TEXT;
  }

  /** Null if the values leave only one reading. */
  public @Nullable Doubt doubt() {
    return doubt;
  }

  /** Whether the values fit no notation that this option would choose. */
  public boolean rulesOut(String option) {
    return candidates.stream().noneMatch(candidate -> candidate.option().equals(option));
  }

  /** A doubt about dates may live on as one about timestamps. */
  private @Nullable Doubt doubtAmongTheRest(Doubt old) {
    for (Notation rival : candidates) {
      Notation best = candidates.get(0);
      if (areRivals(best, rival)
          && !Objects.equals(best.parse(old.text()), rival.parse(old.text()))) {
        return new Doubt(old.text(), old.file(), old.line(), best, rival);
      }
    }
    return null;
  }

  private static boolean areRivals(Notation a, Notation b) {
    return !a.option().isEmpty()
        && !b.option().isEmpty()
        && !a.option().equals(b.option())
        && a.type().equals(b.type());
  }
}
