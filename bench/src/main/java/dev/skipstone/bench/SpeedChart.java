package dev.skipstone.bench;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Draws the README's chart: a pair of bars for each query, Skipstone's and DuckDB's. */
final class SpeedChart {
  private static final int WIDTH = 760;
  private static final int TOP = 72;
  private static final int ROW_HEIGHT = 42;
  private static final int BARS_LEFT = 180;
  private static final int LONGEST_BAR = 390;
  private static final String OURS = "#0b6bcb";
  private static final String THEIRS = "#aab2bb";

  private final StringBuilder svg = new StringBuilder();

  private SpeedChart() {}

  static String draw(Figures queries) {
    SpeedChart chart = new SpeedChart();
    int height = TOP + ROW_HEIGHT * queries.rows().size() + 6;
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' font-family='Helvetica, Arial, sans-serif' font-size='13' fill='#1f2328'>",
        WIDTH, height);
    chart.add("<rect width='%d' height='%d' rx='6' fill='#ffffff'/>", WIDTH, height);
    chart.add(
        "<text x='16' y='28' font-size='16' font-weight='bold'>Query time on the sample table of security events</text>");
    chart.add(
        "<text x='16' y='50' fill='#59636e'>Warm, through JDBC, with no data cached. Each pair has its own scale.</text>");
    chart.bar(560, 40, 12, OURS, "Skipstone");
    chart.bar(660, 40, 12, THEIRS, "DuckDB");
    int top = TOP;
    for (var row : queries.rows().entrySet()) {
      chart.pair(
          top, row.getKey(), time(row.getValue(), "uncached"), time(row.getValue(), "duckdb"));
      top += ROW_HEIGHT;
    }
    return chart.svg + "</svg>\n";
  }

  private static double time(Map<String, Double> times, String system) {
    return Objects.requireNonNull(
        times.get(system), () -> "The chart needs the times of " + system);
  }

  private void pair(int top, String query, double ours, double theirs) {
    double slower = Math.max(ours, theirs);
    add("<text x='%d' y='%d' text-anchor='end'>%s</text>", BARS_LEFT - 12, top + 19, query);
    bar(BARS_LEFT, top, LONGEST_BAR * ours / slower, OURS, Figures.round(ours, 2) + " ms");
    bar(
        BARS_LEFT,
        top + 15,
        LONGEST_BAR * theirs / slower,
        THEIRS,
        Figures.round(theirs, 2) + " ms");
    add(
        "<text x='%d' y='%d' text-anchor='end' font-weight='bold'>%sx %s</text>",
        WIDTH - 16,
        top + 19,
        Figures.round(slower / Math.min(ours, theirs), 2),
        ours <= theirs ? "faster" : "slower");
  }

  private void bar(int left, int top, double length, String colour, String label) {
    add("<rect x='%d' y='%d' width='%.1f' height='13' fill='%s'/>", left, top, length, colour);
    add("<text x='%.1f' y='%d' font-size='12'>%s</text>", left + length + 6, top + 11, label);
  }

  private void add(String element, Object... values) {
    svg.append(String.format(Locale.ROOT, element, values)).append('\n');
  }
}
