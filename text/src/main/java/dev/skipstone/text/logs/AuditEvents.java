package dev.skipstone.text.logs;

import dev.skipstone.core.variant.VariantBuilder;
import dev.skipstone.text.TextPart;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The records of Linux's audit daemon: a line of {@code key=value} for each. */
final class AuditEvents extends LineEvents {
  private static final Pattern START =
      Pattern.compile("(?:node=(\\S+) )?type=(\\S+) msg=(audit\\((\\d+\\.\\d+):(\\d+)\\)): ?");

  /**
   * The daemon puts the byte 0x1D before the fields that it has looked up, such as a user's name.
   */
  private static final Pattern PAIR =
      Pattern.compile("([^\\s=\\x1D]++)=(?:\"([^\"]*+)\"|'([^']*+)'|(\\{[^}]*+}|[^\\s\\x1D]*+))");

  /** Without quotes, these are hexadecimal: the kernel writes text with spaces in that way. */
  private static final Set<String> ENCODED =
      Set.of(
          "acct", "cmd", "comm", "cwd", "data", "dir", "exe", "key", "name", "path", "proctitle");

  private static final Pattern ARGUMENT = Pattern.compile("a\\d+(\\[\\d+])?");
  private static final Pattern HEXADECIMAL = Pattern.compile("(?:[0-9A-F]{2})++");

  AuditEvents(TextPart part, InputStream utf8, @Nullable LongConsumer dropped) {
    super(part, utf8, dropped);
  }

  static boolean canStart(String line) {
    return START.matcher(line).lookingAt();
  }

  @Override
  boolean read(String line, VariantBuilder event) throws Broken {
    Matcher start = START.matcher(line);
    if (!start.lookingAt()) {
      throw new Broken("it does not start with type= and msg=audit(");
    }
    event.begin();
    if (start.group(1) != null) {
      add("node", start.group(1), event);
    }
    add("type", start.group(2), event);
    add("msg", start.group(3), event);
    event.field(event.key("ts"));
    appendNumber(start.group(4), event);
    event.field(event.key("serial"));
    appendNumber(start.group(5), event);
    addPairs(line.substring(start.end()), start.group(2).equals("EXECVE"), event);
    event.endObject();
    return true;
  }

  /** Words outside any pair, as in a record of SELinux, are kept together as {@code text}. */
  private static void addPairs(String pairs, boolean hasArguments, VariantBuilder event) {
    StringBuilder others = new StringBuilder();
    Matcher pair = PAIR.matcher(pairs);
    while (pair.find()) {
      pair.appendReplacement(others, "");
      String key = pair.group(1);
      String bare = pair.group(4);
      if (pair.group(3) != null) {
        addPairs(pair.group(3), false, event); // A program's own fields.
      } else if (bare == null) {
        add(key, pair.group(2), event);
      } else {
        boolean isEncoded =
            ENCODED.contains(key) || (hasArguments && ARGUMENT.matcher(key).matches());
        add(key, isEncoded ? decoded(bare) : bare, event);
      }
    }
    String text = StringUtils.normalizeSpace(pair.appendTail(others).toString());
    if (!text.isEmpty()) {
      add("text", text, event);
    }
  }

  /** As it is written unless it spells text. A command line has zeros between its words. */
  private static String decoded(String value) {
    String text =
        HEXADECIMAL.matcher(value).matches() ? decode(HexFormat.of().parseHex(value)) : null;
    return text == null ? value : text.replace('\0', ' ');
  }

  private static void add(String key, String value, VariantBuilder event) {
    event.field(event.key(key));
    event.appendString(value);
  }
}
