package dev.skipstone.hunt.indicator;

import dev.skipstone.expr.function.search.Indicator;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A list with one indicator to a line, a hosts file, or else CSV. */
final class TextFeed {
  private static final Pattern COMMENT = Pattern.compile("[\\s\\uFEFF]*+(#|//|;|--)");
  private static final Pattern TRAILING_COMMENT = Pattern.compile("\\s(#|//|;)");
  private static final Pattern HOSTS_ENTRY =
      Pattern.compile("(?:0\\.0\\.0\\.0|127\\.0\\.0\\.1|::1?)\\s++");
  private static final Pattern OWN_HOST = Pattern.compile("0\\.0\\.0\\.0|localhost\\.localdomain");
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");

  private TextFeed() {}

  static void read(String text, Feed.Builder feed) {
    List<String> lines = text.lines().toList();
    List<String> sample = lines.stream().filter(line -> !isSkipped(line)).limit(1000).toList();
    Stream.of('\t', ',', ';', '|')
        .filter(separator -> 2 * linesWith(separator, sample) > sample.size())
        .max(
            Comparator.<Character>comparingLong(
                    separator -> linesWith(separator, sample) + linesSplitBy(separator, sample))
                .thenComparing(separator -> -sample.get(sample.size() - 1).indexOf(separator)))
        .ifPresentOrElse(
            separator -> new CsvFeed(lines, separator, feed).read(), () -> readList(lines, feed));
  }

  private static void readList(List<String> lines, Feed.Builder feed) {
    boolean isFirst = true;
    for (int i = 0; i < lines.size(); i++) {
      String entry = isSkipped(lines.get(i)) ? "" : entryOf(lines.get(i));
      Matcher hosts = HOSTS_ENTRY.matcher(entry);
      if (hosts.lookingAt()) {
        readHosts(entry.substring(hosts.end()), i + 1, feed);
      } else if (!entry.isEmpty()
          && !(isFirst && CsvFeed.isHeading(entry) && entry.split(" ", 3).length < 3)) {
        feed.add(entry, i + 1);
      }
      isFirst &= entry.isEmpty();
    }
  }

  private static void readHosts(String names, long line, Feed.Builder feed) {
    for (String name : StringUtils.split(names)) {
      if (OWN_HOST.matcher(name).matches()) {
        feed.refuse(line, name, "is every machine's name for itself");
      } else {
        feed.add(name, line);
      }
    }
  }

  /** A row whose first cell is empty may start with a semicolon, as a comment does. */
  static boolean isSkipped(String line) {
    return line.isBlank()
        || (COMMENT.matcher(line).lookingAt()
            && !(line.matches(";[^\\s;].*;.*|;;++\\S.*")
                || (line.startsWith(";")
                    && line.matches(";\\S++")
                    && Indicator.parse(line.substring(1)) != null)));
  }

  private static long linesWith(char separator, List<String> lines) {
    return lines.stream()
        .filter(line -> !HOSTS_ENTRY.matcher(line.strip()).lookingAt())
        .map(line -> withoutComment(QUOTED.matcher(line).replaceAll("q")))
        .filter(line -> (separator == '\t' ? line.strip() : line).indexOf(separator) >= 0)
        .count();
  }

  /** Those in which it sets an indicator apart. */
  private static long linesSplitBy(char separator, List<String> lines) {
    return lines.stream()
        .filter(
            line ->
                Stream.of(StringUtils.split(line, separator))
                    .anyMatch(cell -> Indicator.parse(entryOf(cell)) != null))
        .count();
  }

  private static String withoutComment(String line) {
    if (!line.contains(" ") && !line.contains("\t")) {
      return line;
    }
    Matcher comment = TRAILING_COMMENT.matcher(line);
    return comment.find() ? line.substring(0, comment.start()) : line;
  }

  private static String entryOf(String line) {
    return StringUtils.strip(withoutComment(line), " \t\u00A0\"");
  }
}
