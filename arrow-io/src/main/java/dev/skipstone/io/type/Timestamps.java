package dev.skipstone.io.type;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/** Moves between microseconds since 1970, clock readings and zones. */
public final class Timestamps {
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;

  private Timestamps() {}

  public static long of(Instant instant) {
    return micros(instant.getEpochSecond(), instant.getNano());
  }

  public static long of(LocalDateTime clock) {
    return of(clock.toInstant(ZoneOffset.UTC));
  }

  public static Instant toInstant(long micros) {
    return Instant.ofEpochSecond(micros / MICROS_PER_SECOND, micros % MICROS_PER_SECOND * 1000);
  }

  public static LocalDateTime toDateTime(long micros) {
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(micros, MICROS_PER_SECOND),
        (int) Math.floorMod(micros, MICROS_PER_SECOND) * 1000,
        ZoneOffset.UTC);
  }

  /** How many seconds the zone's clocks are ahead of UTC at an instant. */
  public static int offsetSeconds(long instant, ZoneId zone) {
    return (zone instanceof ZoneOffset fixed
            ? fixed
            : zone.getRules().getOffset(toInstant(instant)))
        .getTotalSeconds();
  }

  /** What the zone's clocks show at an instant. */
  public static long clockAt(long instant, ZoneId zone) {
    return Math.addExact(instant, offsetSeconds(instant, zone) * MICROS_PER_SECOND);
  }

  /** When the zone's clocks show a reading: the later time if twice, and past the gap if never. */
  public static long instantOf(long clock, ZoneId zone) {
    ZoneOffset offset;
    if (zone instanceof ZoneOffset fixed) {
      offset = fixed;
    } else {
      LocalDateTime reading = toDateTime(clock);
      ZoneOffsetTransition change = zone.getRules().getTransition(reading);
      offset =
          change == null
              ? zone.getRules().getOffset(reading)
              : change.isGap() ? change.getOffsetBefore() : change.getOffsetAfter();
    }
    return Math.subtractExact(clock, offset.getTotalSeconds() * MICROS_PER_SECOND);
  }

  /**
   * The zone with a name such as {@code Europe/Paris}, {@code PST} or {@code +02:00}; else null.
   */
  public static @Nullable ZoneId findZone(String name) {
    if (name.equalsIgnoreCase("UTC") || name.equalsIgnoreCase("Z")) {
      return ZoneOffset.UTC;
    }
    try {
      return ZoneId.of(name, ZoneId.SHORT_IDS).normalized();
    } catch (DateTimeException perhapsInAnotherCase) {
      return ZoneId.getAvailableZoneIds().stream()
          .filter(name::equalsIgnoreCase)
          .findAny()
          .map(ZoneId::of)
          .orElse(null);
    }
  }

  private static long micros(long seconds, int nanos) {
    return Math.addExact(Math.multiplyExact(seconds, MICROS_PER_SECOND), nanos / 1000);
  }
}
