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
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** STIX 2.1 and MISP's JSON, in any of their wrappings, or an array of strings. */
final class JsonFeed {
  private static final String STRING = "'(?:[^'\\\\]|\\\\.)*+'";

  /** A comparison in a STIX pattern that says what an object is: its path, and its strings. */
  private static final Pattern COMPARISON =
      Pattern.compile(
          "([\\w-]++:(?:[\\w.*\\[\\]-]|%1$s)++)\\s*+(?:=|IN|ISSUBSET)\\s*+(%1$s|\\((?:[\\s,]|%1$s)++\\))|%1$s"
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
    if (!reader.hasIndicators) {
      reader.observed.forEach(each -> feed.add(each.value, each.line));
    }
  }

  /** Reads a value, and gives its plain members if it is an object. */
  private Map<String, String> value(JsonParser parser, boolean isOutermost) throws IOException {
    Map<String, String> members = new HashMap<>();
    Map<String, Long> lines = new HashMap<>();
    if (parser.currentToken() == JsonToken.START_ARRAY) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        if (isOutermost && parser.currentToken() == JsonToken.VALUE_STRING) {
          feed.add(parser.getText(), lineOf(parser));
        }
        value(parser, false);
      }
    } else if (parser.currentToken() == JsonToken.START_OBJECT) {
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        long line = lineOf(parser);
        lines.put(name, line);
        if (parser.nextToken().isScalarValue()) {
          members.put(name, parser.getText());
        } else {
          Collection<String> inner = value(parser, false).values();
          if (name.equals("hashes")) {
            inner.forEach(hash -> observed.add(new Observed(hash, line)));
          }
        }
      }
      object(members, lines.getOrDefault("pattern", lines.getOrDefault("value", 0L)));
    }
    return members;
  }

  private static long lineOf(JsonParser parser) {
    return parser.currentTokenLocation().getLineNr();
  }

  private void object(Map<String, String> members, long line) {
    String type = members.getOrDefault("type", "");
    String value = members.get("value");
    String pattern = members.get("pattern");
    if (type.equals("indicator") && pattern != null) {
      hasIndicators = true;
      if ("true".equals(members.get("revoked"))) {
        feed.refuse(line, "The indicator is revoked.");
      } else {
        pattern(members.getOrDefault("pattern_type", "stix").equals("stix") ? pattern : "", line);
      }
    } else if (value != null
        && (members.containsKey("to_ids") || members.containsKey("category"))) {
      attribute(type, value, members, line);
    } else if (value != null && OBSERVABLES.contains(type) && members.containsKey("id")) {
      observed.add(new Observed(value, line));
    } else if (value != null && MISP_TYPE.matcher(type.split("\\|", -1)[0]).matches()) {
      attribute(type, value, members, line);
    }
  }

  private void pattern(String pattern, long line) {
    List<String> values =
        COMPARISON
            .matcher(pattern)
            .results()
            .filter(each -> each.group(1) != null && WANTED_PATH.matcher(each.group(1)).matches())
            .flatMap(each -> Pattern.compile(STRING).matcher(each.group(2)).results())
            .map(
                string ->
                    string
                        .group()
                        .substring(1, string.group().length() - 1)
                        .replaceAll("\\\\(.)", "$1"))
            .toList();
    values.forEach(value -> feed.add(value, line));
    if (values.isEmpty()) {
      feed.refuse(
          line,
          "The pattern is not one of STIX that names an address, network, domain, URL, mail address or hash.");
    }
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
    if (wanted.length > 0 && (isContext || "true".equals(members.get("deleted")))) {
      feed.refuse(
          line,
          "'"
              + ValueText.abbreviate(value)
              + "' is deleted, or not marked for detection by to_ids.");
    } else if (wanted.length > 0) {
      IntStream.of(wanted).forEach(i -> feed.add(parts[i], line));
    } else if (!isContext) {
      feed.refuse(
          line,
          "An attribute of the type " + ValueText.abbreviate(type) + " cannot be looked for.");
    }
  }
}
