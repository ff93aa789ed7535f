package dev.skipstone.io.format;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Hands out names that differ in more than case, as DuckDB does: {@code a}, {@code a_1}, {@code
 * a_2}.
 */
public final class UniqueNames {
  private final Map<String, Integer> uses = new HashMap<>();

  public String claim(String wanted) {
    String name = wanted;
    while (uses.putIfAbsent(name.toLowerCase(Locale.ROOT), 0) != null) {
      name = wanted + "_" + uses.merge(wanted.toLowerCase(Locale.ROOT), 1, Integer::sum);
    }
    return name;
  }
}
