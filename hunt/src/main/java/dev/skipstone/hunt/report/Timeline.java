package dev.skipstone.hunt.report;

import dev.skipstone.core.value.Timestamps;
import dev.skipstone.sql.explain.Quantities;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.jspecify.annotations.Nullable;

/** Counts alerts by level over time, in ever wider bars, and draws them. */
final class Timeline {
  private static final int MOST_BARS = 120;
  private static final int FEWEST_BARS = 24;
  private static final int MOST_LABELS = 6;
  private static final int WIDTH = 1100;
  private static final int HEIGHT = 160;
  private static final int MARGIN = 56;

  /** In seconds. Each is a multiple of the one before, and past the last they double. */
  private static final long[] WIDTHS = {1, 5, 15, 60, 300, 900, 3600, 3 * 3600, 6 * 3600, 86_400};

  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private TreeMap<Long, long[]> bars = new TreeMap<>();
  private long seconds = 1;
  private long untimed;

  static String format(long micros) {
    return CLOCK.format(Instant.ofEpochSecond(Math.floorDiv(micros, 1_000_000)));
  }

  void add(@Nullable Long micros, int level) {
    if (micros == null || Timestamps.isInfinite(micros)) {
      untimed++;
      return;
    }
    bars.computeIfAbsent(
            Math.floorDiv(micros, seconds * 1_000_000), bar -> new long[Findings.LEVELS.size()])[
        level]++;
    while (bars.lastKey() - bars.firstKey() >= MOST_BARS) {
      widen();
    }
  }

  private void widen() {
    long factor =
        LongStream.of(WIDTHS).filter(width -> width > seconds).findFirst().orElse(2 * seconds)
            / seconds;
    TreeMap<Long, long[]> wider = new TreeMap<>();
    bars.forEach(
        (bar, counts) -> {
          long[] sums =
              wider.computeIfAbsent(Math.floorDiv(bar, factor), key -> new long[counts.length]);
          Arrays.setAll(sums, level -> sums[level] + counts[level]);
        });
    bars = wider;
    seconds *= factor;
  }

  void writeTo(Html page) {
    if (!bars.isEmpty()) {
      long shown = Math.max(FEWEST_BARS, bars.lastKey() - bars.firstKey() + 1);
      long first = bars.firstKey() - (shown - (bars.lastKey() - bars.firstKey() + 1)) / 2;
      long tallest =
          bars.values().stream()
              .mapToLong(counts -> LongStream.of(counts).sum())
              .max()
              .orElseThrow();
      double step = (double) (WIDTH - MARGIN) / (double) shown;
      page.add(
          "<svg viewBox='0 0 %s %s' role='img' aria-label='Matches over time, by level'>",
          WIDTH, HEIGHT + 34);
      page.add(
          "<text x='%s' y='20' text-anchor='end'>%s</text>", MARGIN - 8, Quantities.count(tallest));
      page.add("<text x='%s' y='%s' text-anchor='end'>0</text>", MARGIN - 8, HEIGHT + 10);
      page.add(
          "<path class='axis' d='M%1$s 10H%2$s M%1$s %3$sH%2$s'/>", MARGIN, WIDTH, HEIGHT + 10);
      bars.forEach(
          (bar, counts) ->
              drawBar(page, MARGIN + (double) (bar - first) * step, step, bar, counts, tallest));
      for (long bar = 0;
          bar < shown - shown / MOST_LABELS / 2;
          bar += (shown - 1) / MOST_LABELS + 1) {
        long x = Math.round(MARGIN + (double) bar * step);
        page.add(
            "<path class='axis' d='M%s %sv6'/><text x='%1$s' y='%s'>%s</text>",
            x, HEIGHT + 10, HEIGHT + 30, startOf(first + bar));
      }
      page.add("</svg>");
    }
    String each = DurationFormatUtils.formatDurationWords(seconds * 1000, true, true);
    page.add(
        "<p class='aside'>%s%s</p>",
        bars.isEmpty() ? "" : "Each bar is " + each + ", and times are in UTC. ",
        untimed == 0 ? "" : "Without a time, and so not shown: " + Quantities.count(untimed) + ".");
  }

  /** The most severe lie at the bottom, and none is too thin to see. */
  private void drawBar(Html page, double x, double step, long bar, long[] counts, long tallest) {
    long bottom = HEIGHT + 10;
    for (int level = 0; level < counts.length; level++) {
      if (counts[level] > 0) {
        long height = Math.max(2, counts[level] * HEIGHT / tallest);
        bottom -= height;
        String name = Findings.LEVELS.get(level);
        page.add(
            "<rect class='%s' x='%s' y='%s' width='%s' height='%s'><title>%s: %s %1$s</title></rect>",
            name,
            Math.round(x),
            bottom,
            Math.max(1, Math.round(step) - 2),
            height,
            startOf(bar),
            Quantities.count(counts[level]));
      }
    }
  }

  private String startOf(long bar) {
    String start = CLOCK.format(Instant.ofEpochSecond(bar * seconds));
    return start.substring(
        0,
        start.length() - (seconds >= 86_400 ? " 00:00:00" : seconds >= 60 ? ":00" : "").length());
  }
}
