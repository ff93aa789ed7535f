package dev.skipstone.sql.session;

import dev.skipstone.io.SkipstoneException;
import dev.skipstone.sql.parse.Sql;

/** Writes names so that SQL reads them back as they are. */
public final class Identifiers {
  private Identifiers() {}

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Quotes only a name that would not parse bare. */
  public static String readable(String name) {
    if (name.matches("[\\p{L}_][\\p{L}\\p{N}_]*")) {
      try {
        Sql.parse("SELECT " + name + " = 1 FROM " + name);
        return name;
      } catch (SkipstoneException e) {
        // A reserved word.
      }
    }
    return quoted(name);
  }
}
