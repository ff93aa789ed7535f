package dev.skipstone.layout.index;

import dev.skipstone.io.ErrorCode;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How selective a bloom filter index is.
 *
 * @param fpp the chance that a file without a value is read all the same; if absent, so small that
 *     a list of thousands of values stays selective
 * @param numItems the distinct values in a file that {@code fpp} is meant for; measured if absent
 */
public record IndexOptions(@Nullable Double fpp, @Nullable Long numItems) implements Serializable {
  public static final IndexOptions DEFAULTS = new IndexOptions(null, null);

  public IndexOptions {
    if (fpp != null && !(fpp > 0 && fpp < 1)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "fpp is %s. Give a probability above 0 and below 1, such as 0.001.", fpp);
    }
    if (numItems != null && numItems < 1) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "numItems is %d. Give a count from 1 up, or leave it out.", numItems);
    }
  }

  /** From text, either of which may be absent. */
  public static IndexOptions parse(@Nullable String fpp, @Nullable String numItems) {
    try {
      return new IndexOptions(
          fpp == null ? null : Double.valueOf(fpp),
          numItems == null ? null : new BigDecimal(numItems).longValueExact());
    } catch (NumberFormatException | ArithmeticException e) {
      throw ErrorCode.INVALID_ARGUMENT
          .error("fpp takes a number and numItems a whole number, not %s and %s.", fpp, numItems)
          .causedBy(e);
    }
  }

  @Override
  public String toString() {
    return Stream.of(
            fpp == null ? null : "fpp = " + fpp, numItems == null ? null : "numItems = " + numItems)
        .filter(Objects::nonNull)
        .collect(Collectors.joining(", "));
  }
}
