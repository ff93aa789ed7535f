package dev.skipstone.scan.aggregate.state;

import dev.skipstone.io.type.Interval;
import java.math.BigDecimal;

/** Intervals as microseconds, for arithmetic in which a month is 30 days. */
final class Spans {
  private Spans() {}

  static BigDecimal micros(Interval span) {
    return BigDecimal.valueOf(span.totalDays())
        .multiply(BigDecimal.valueOf(Interval.MICROS_PER_DAY))
        .add(BigDecimal.valueOf(span.microsOfDay()));
  }

  static Interval ofMicros(long micros) {
    return new Interval(
        0, (int) (micros / Interval.MICROS_PER_DAY), micros % Interval.MICROS_PER_DAY);
  }
}
