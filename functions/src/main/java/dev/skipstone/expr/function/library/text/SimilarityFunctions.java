package dev.skipstone.expr.function.library.text;

import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.text.Similarity;
import dev.skipstone.io.ErrorCode;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** How alike two strings are. */
public final class SimilarityFunctions {
  private static final long MOST_COMPARISONS = 1L << 30;

  private SimilarityFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "levenshtein editdist3 levenshtein_distance",
        "How many bytes must be inserted, deleted or replaced.",
        "levenshtein('svchost', 'scvhost')")) {
      compared(in, "BIGINT", Similarity::levenshtein);
    }
    if (in.declares(
        "damerau_levenshtein",
        "Like `levenshtein`, with a swap of neighbours as one edit.",
        "damerau_levenshtein('svchost', 'scvhost')")) {
      compared(in, "BIGINT", Similarity::damerauLevenshtein);
    }
    if (in.declares(
        "jaro_similarity",
        "Jaro's likeness, from 0 to 1.",
        "jaro_similarity('martha', 'marhta')")) {
      compared(in, "DOUBLE", Similarity::jaro);
    }
    if (in.declares(
        "jaro_winkler_similarity",
        "Jaro's likeness, raised for a common prefix.",
        "jaro_winkler_similarity('martha', 'marhta')")) {
      compared(in, "DOUBLE", Similarity::jaroWinkler);
    }
    if (in.declares(
        "jaccard",
        "The share of their distinct bytes that two strings have in common.",
        "jaccard('duck', 'luck')")) {
      compared(in, "DOUBLE", Similarity::jaccard);
    }
    if (in.declares(
        "hamming mismatches hamming_distance",
        "At how many bytes two strings of one length differ.",
        "hamming('duck', 'luck')")) {
      in.add("VARCHAR, VARCHAR -> BIGINT")
          .fails()
          .longs(
              row -> {
                if (row.length(0) != row.length(1)) {
                  throw row.invalid("the strings must have one length");
                }
                return IntStream.range(0, row.length(0))
                    .filter(i -> row.data(0)[row.start(0) + i] != row.data(1)[row.start(1) + i])
                    .count();
              });
    }
  }

  private static void compared(
      Declarations in, String result, BiFunction<byte[], byte[], Object> measure) {
    in.add("VARCHAR, VARCHAR -> " + result)
        .values(
            row -> {
              if ((long) row.length(0) * row.length(1) > MOST_COMPARISONS) {
                throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The strings of %s are too long to compare. Cut them with left().", row);
              }
              return measure.apply(row.bytes(0), row.bytes(1));
            });
  }
}
