package dev.skipstone.io.settings;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of settings. Each parser's exception says what it expected. */
public final class SettingParsers {
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d+(?:\\.\\d+)?)\\s*(?:([kmgt])i?)?b?");

  private SettingParsers() {}

  public static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "on", "1" -> true;
      case "false", "off", "0" -> false;
      default -> throw new IllegalArgumentException("true or false");
    };
  }

  /** Units are powers of 1,024, as in the JVM's own flags. */
  public static long size(String text) {
    Matcher size = SIZE.matcher(text);
    if (size.matches()) {
      int power =
          size.group(2) == null ? 0 : 1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT));
      long bytes = (long) (Double.parseDouble(size.group(1)) * (1L << (10 * power)));
      if (bytes > 0) {
        return bytes;
      }
    }
    throw new IllegalArgumentException("a size such as '256MB'");
  }

  public static List<String> list(String text) {
    return Arrays.stream(text.split(","))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  public static Duration seconds(String text) {
    if (!text.matches("\\d{1,4}(\\.\\d+)?") || Double.parseDouble(text) < 0.001) {
      throw new IllegalArgumentException("a number of seconds");
    }
    return Duration.ofMillis((long) (1000 * Double.parseDouble(text)));
  }

  static long cacheSize(String text) {
    try {
      return text.equalsIgnoreCase("auto")
          ? Long.MAX_VALUE
          : text.matches("(?i)0\\s*([kmgt]i?)?b?") ? 0 : size(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("'auto', 0 or " + e.getMessage(), e);
    }
  }

  static int threads(String text) {
    if (text.equalsIgnoreCase("auto")) {
      return Runtime.getRuntime().availableProcessors();
    }
    if (!text.matches("[1-9]\\d{0,2}")) {
      throw new IllegalArgumentException("'auto' or a number from 1 to 999");
    }
    return Integer.parseInt(text);
  }

  static ZoneId zone(String text) {
    try {
      return text.equalsIgnoreCase("UTC") ? ZoneOffset.UTC : ZoneId.of(text).normalized();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("a time zone such as 'UTC' or 'Europe/Paris'", e);
    }
  }

  static Set<SkippingStage> stages(String text) {
    Set<SkippingStage> stages = EnumSet.noneOf(SkippingStage.class);
    for (String name : list(text.toLowerCase(Locale.ROOT))) {
      List<SkippingStage> named =
          Arrays.stream(SkippingStage.values())
              .filter(stage -> name.equals("all") || name.equals(stage.label()))
              .toList();
      if (named.isEmpty() && !name.equals("none")) {
        throw new IllegalArgumentException(
            "'all', 'none' or some of "
                + Arrays.stream(SkippingStage.values()).map(SkippingStage::label).toList());
      }
      stages.addAll(named);
    }
    return Collections.unmodifiableSet(stages);
  }
}
