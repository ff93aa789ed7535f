package dev.skipstone.scan.function;

import dev.skipstone.scan.function.Declarations.Declaration;
import dev.skipstone.scan.function.library.ArithmeticFunctions;
import dev.skipstone.scan.function.library.DatePartFunctions;
import dev.skipstone.scan.function.library.DialectFunctions;
import dev.skipstone.scan.function.library.EncodingFunctions;
import dev.skipstone.scan.function.library.JsonFunctions;
import dev.skipstone.scan.function.library.ListFunctions;
import dev.skipstone.scan.function.library.ListSummaryFunctions;
import dev.skipstone.scan.function.library.LogicFunctions;
import dev.skipstone.scan.function.library.MapFunctions;
import dev.skipstone.scan.function.library.MathFunctions;
import dev.skipstone.scan.function.library.NetworkFunctions;
import dev.skipstone.scan.function.library.PatternFunctions;
import dev.skipstone.scan.function.library.StringFunctions;
import dev.skipstone.scan.function.library.TextFunctions;
import dev.skipstone.scan.function.library.TimeFunctions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds functions by name. A group's class is loaded only when the ones before it lack the name.
 */
final class Catalog {
  private static final int MOST_NAMES = 10_000;
  private static final Map<String, Optional<Declaration>> BY_NAME = new ConcurrentHashMap<>();

  private Catalog() {}

  private enum Group {
    LOGIC("Comparisons and logic"),
    ARITHMETIC("Arithmetic"),
    PATTERNS("Patterns"),
    STRINGS("Strings"),
    DATE_PARTS("Parts of dates and times"),
    TIMES("Making and converting dates and times"),
    MATH("Mathematics"),
    LISTS("Lists"),
    LIST_SUMMARIES("Lambdas and summaries of lists"),
    MAPS("Structs and maps"),
    TEXT("Characters, formatting and likeness"),
    JSON("JSON"),
    ENCODINGS("Digests and encodings"),
    NETWORKS("Addresses and URLs"),
    DIALECTS("From Spark and Athena");

    private final String title;

    Group(String title) {
      this.title = title;
    }

    void declare(Declarations in) {
      in.group = title;
      switch (this) {
        case LOGIC -> LogicFunctions.declare(in);
        case ARITHMETIC -> ArithmeticFunctions.declare(in);
        case PATTERNS -> PatternFunctions.declare(in);
        case STRINGS -> StringFunctions.declare(in);
        case DATE_PARTS -> DatePartFunctions.declare(in);
        case TIMES -> TimeFunctions.declare(in);
        case MATH -> MathFunctions.declare(in);
        case LISTS -> ListFunctions.declare(in);
        case LIST_SUMMARIES -> ListSummaryFunctions.declare(in);
        case MAPS -> MapFunctions.declare(in);
        case TEXT -> TextFunctions.declare(in);
        case JSON -> JsonFunctions.declare(in);
        case ENCODINGS -> EncodingFunctions.declare(in);
        case NETWORKS -> NetworkFunctions.declare(in);
        case DIALECTS -> DialectFunctions.declare(in);
      }
    }
  }

  static @Nullable Declaration find(String name) {
    Optional<Declaration> known = BY_NAME.get(name);
    if (known == null) {
      Declarations in = new Declarations(name.toLowerCase(Locale.ROOT));
      for (Group group : Group.values()) {
        if (in.found.isEmpty()) {
          group.declare(in);
        }
      }
      known = in.found.isEmpty() ? Optional.empty() : Optional.of(in.found.get(0));
      if (BY_NAME.size() < MOST_NAMES) {
        BY_NAME.put(name, known);
      }
    }
    return known.orElse(null);
  }

  static List<Declaration> all() {
    Declarations in = new Declarations(null);
    for (Group group : Group.values()) {
      group.declare(in);
    }
    return in.found;
  }
}
