package dev.skipstone.sql.session;

import dev.skipstone.io.settings.Setting;
import dev.skipstone.io.settings.Settings;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells which SQL text must stay out of history and messages, also if it does not parse. */
public final class Secrets {
  /** Bounded, so that hostile text cannot make the search quadratic. */
  private static final String GAP = "(?:\\s|--[^\\n]{0,999}+|/\\*.{0,999}?\\*/){0,999}+";

  private static final Pattern SET =
      Pattern.compile(
          "(?is)(?:^|;)" + GAP + "set\\b" + GAP + "(?:(?:session|global)\\s+)?[\"`]?(\\w+)");
  private static final Pattern CREDENTIALS =
      Pattern.compile(
          "(?is)(?:^|;)"
              + GAP
              + "(?:attach\\b[^(]{0,9999}+\\(|create\\s[\\w\\s]{0,30}\\bsecret\\b)|://[^/\\s'@:]*+:[^/\\s'@]++@");

  private Secrets() {}

  public static boolean mayBeIn(String sql) {
    String lower = sql.toLowerCase(Locale.ROOT);
    Set<String> harmless = new HashSet<>();
    for (Setting<?> setting : Settings.all()) {
      if (setting.access() != Setting.Access.SECRET) {
        harmless.add(setting.name());
      } else if (lower.contains(setting.name())) {
        return true;
      }
    }
    for (Matcher set = SET.matcher(lower); set.find(); ) {
      if (!harmless.contains(set.group(1))) { // Perhaps a secret setting, misspelt.
        return true;
      }
    }
    return CREDENTIALS.matcher(sql).find();
  }
}
