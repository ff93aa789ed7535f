package dev.skipstone.sigma.rule;

import java.util.Locale;

/** What a correlation measures within its span. */
public enum CorrelationType {
  EVENT_COUNT,
  VALUE_COUNT,
  VALUE_SUM,
  VALUE_AVG,
  VALUE_MEDIAN,
  VALUE_PERCENTILE,
  TEMPORAL,
  TEMPORAL_ORDERED;

  public boolean isTemporal() {
    return this == TEMPORAL || this == TEMPORAL_ORDERED;
  }

  boolean takesField() {
    return this != EVENT_COUNT && !isTemporal();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
