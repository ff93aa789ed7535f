package dev.skipstone.hunt.indicator;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.skipstone.core.json.Json;
import dev.skipstone.core.value.ValueText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * STIX 2.1 and MISP's JSON, in any of their wrappings, Spamhaus's lines, or an array of strings.
 */
final class JsonFeed {
  private static final String STRING = "'(?:[^'\\\\]|\\\\.)*+'";

  private static final Pattern STRINGS = Pattern.compile(STRING);

  /** A comparison in a STIX pattern, with strings if it says what an object is; or a string. */
  private static final Pattern COMPARISON =
      Pattern.compile(
          "(?<![\\w-])(?<path>[\\w-]++:(?:[\\w.*-]|\\[[\\d*]++]|%1$s)++)(?:\\s*+(?:=|IN|ISSUBSET)\\s*+(?<strings>%1$s|\\((?:[\\s,]|%1$s)++\\)))?|%1$s"
              .formatted(STRING));

  private static final Pattern WANTED_PATH =
      Pattern.compile(
          "(ipv[46]-addr|domain-name|url|email-addr):value|.*_refs?(\\[.*])?\\.value|.*hashes\\..*");
  private static final Set<String> OBSERVABLES =
      Set.of("ipv4-addr", "ipv6-addr", "domain-name", "url", "email-addr");
  private static final Pattern MISP_TYPE =
      Pattern.compile(
          "ip(-src|-dst)?|domain|hostname|url|uri|email(-src|-dst|-reply-to)?|md5|sha\\d.*|imphash|authentihash|pehash|x509-fingerprint-.*");

  private record Observed(String value, long line) {}

  private final Feed.Builder feed;

  /** A bundle's bare objects, which count only if it has no indicator. */
  private final List<Observed> observed = new ArrayList<>();

  private boolean hasIndicators;

  private JsonFeed(Feed.Builder feed) {
    this.feed = feed;
  }

  static void read(String text, Feed.Builder feed) {
    JsonFeed reader = new JsonFeed(feed);
    try (JsonParser parser = Json.FACTORY.createParser(text)) {
      while (parser.nextToken() != null) {
        reader.value(parser, true);
      }
    } catch (JsonProcessingException e) {
      long line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
      throw feed.failure(line, "it is not valid JSON").causedBy(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (Observed each : reader.observed) {
      if (!reader.hasIndicators) {
        feed.add(each.value, each.line);
      } else if (!feed.has(each.value)) {
        feed.refuse(each.line, each.value, "is in the bundle, but in no indicator's pattern");
      }
    }
  }

  /** Reads a value, and gives its plain members if it is an object. */
  private Map<String, String> value(JsonParser parser, boolean isOutermost) throws IOException {
    Map<String, String> members = new HashMap<>();
    if (parser.currentToken() == JsonToken.START_ARRAY) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        if (isOutermost && parser.currentToken().isScalarValue()) {
          feed.add(parser.getText(), lineOf(parser));
        }
        value(parser, false);
      }
    } else if (parser.currentToken() == JsonToken.START_OBJECT) {
      Map<String, Long> lines = new HashMap<>();
      List<Observed> hashes = new ArrayList<>();
      long start = lineOf(parser);
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        long line = lineOf(parser);
        lines.put(name, line);
        if (parser.nextToken().isScalarValue()) {
          members.put(name, parser.getText());
        } else {
          Collection<String> inner = value(parser, false).values();
          if (name.equals("hashes")) {
            inner.forEach(hash -> hashes.add(new Observed(hash, line)));
          }
        }
      }
      // The hash in a reference is that of a report.
      observed.addAll(members.containsKey("source_name") ? List.of() : hashes);
      object(members, lines.getOrDefault("pattern", lines.getOrDefault("value", start)));
    }
    return members;
  }

  private static long lineOf(JsonParser parser) {
    return parser.currentTokenLocation().getLineNr();
  }

  private void object(Map<String, String> members, long line) {
    String type = members.getOrDefault("type", "");
    String value = members.get("value");
    String pattern = members.getOrDefault("pattern", "");
    if (type.equals("indicator")) {
      hasIndicators = true;
      if ("true".equals(members.get("revoked"))) {
        feed.refuse(line, pattern, "is revoked");
      } else if (!members.getOrDefault("pattern_type", "stix").equals("stix")
          || !compare(pattern, line)) {
        feed.refuse(
            line,
            pattern,
            "is no STIX pattern that names an address, network, domain, URL, mail address or hash");
      }
    } else if (members.containsKey("cidr")) {
      feed.add(members.get("cidr"), line);
    } else if (value != null
        && (members.containsKey("to_ids") || members.containsKey("category"))) {
      attribute(type, value, members, line);
    } else if (value != null && OBSERVABLES.contains(type) && members.containsKey("id")) {
      observed.add(new Observed(value, line));
    } else if (value != null && MISP_TYPE.matcher(type.split("\\|", -1)[0]).matches()) {
      attribute(type, value, members, line);
    }
  }

  /** Takes the values that a pattern compares with, and returns whether there are any. */
  private boolean compare(String pattern, long line) {
    List<String> values = new ArrayList<>();
    List<String> others = new ArrayList<>();
    for (Matcher each = COMPARISON.matcher(pattern); each.find(); ) {
      String path = each.group("path");
      if (path != null && each.group("strings") != null && WANTED_PATH.matcher(path).matches()) {
        STRINGS
            .matcher(each.group("strings"))
            .results()
            .forEach(string -> values.add(unquote(string.group())));
      } else if (path != null && !path.endsWith(".type")) {
        others.add(path);
      }
    }
    values.forEach(value -> feed.add(value, line));
    // Leaving out a side of AND finds more, but leaving out a side of OR finds less.
    if (!values.isEmpty() && STRINGS.matcher(pattern).replaceAll("").contains("OR")) {
      others.forEach(
          path -> feed.refuse(line, path, "is tested in a way that cannot be looked for"));
    }
    return !values.isEmpty();
  }

  private static String unquote(String string) {
    return string.substring(1, string.length() - 1).replaceAll("\\\\(.)", "$1");
  }

  /** A type such as {@code filename|sha256} has a value in as many parts. */
  private void attribute(String type, String value, Map<String, String> members, long line) {
    String[] types = type.split("\\|", -1);
    String[] parts = value.split("\\|", types.length);
    int[] wanted =
        IntStream.range(0, parts.length)
            .filter(i -> MISP_TYPE.matcher(types[i]).matches())
            .toArray();
    boolean isContext = Set.of("false", "0").contains(members.getOrDefault("to_ids", ""));
    if (wanted.length > 0
        && (isContext || Set.of("true", "1").contains(members.getOrDefault("deleted", "")))) {
      feed.refuse(line, value, "is deleted, or not marked for detection by to_ids");
    } else if (wanted.length > 0) {
      IntStream.of(wanted).forEach(i -> feed.add(parts[i], line));
    } else if (!isContext) {
      feed.refuse(
          line,
          value,
          "is of the type " + ValueText.abbreviate(type) + ", which cannot be looked for");
    }
  }
}
