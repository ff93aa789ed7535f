package dev.skipstone.sigma;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * The oracle: a rule matched one event at a time, with none of the product's code. Keys are in
 * lower case.
 */
final class PlainRule {
  final String id;
  private final Map<String, Object> searches = new LinkedHashMap<>();
  private final Predicate<Map<String, String>> test;
  private final Deque<String> words = new ArrayDeque<>();

  PlainRule(String text) {
    Resolver onlyNulls =
        new Resolver() {
          @Override
          protected void addImplicitResolvers() {
            addImplicitResolver(Tag.NULL, NULL, "~nN\0");
            addImplicitResolver(Tag.NULL, EMPTY, null);
          }
        };
    Map<?, ?> rule =
        new Yaml(
                new SafeConstructor(new LoaderOptions()),
                new Representer(new DumperOptions()),
                new DumperOptions(),
                onlyNulls)
            .load(text);
    id = (String) rule.get("id");
    ((Map<?, ?>) rule.get("detection"))
        .forEach((name, search) -> searches.put((String) name, search));
    List<Predicate<Map<String, String>>> conditions = new ArrayList<>();
    for (Object condition : listOf(searches.remove("condition"))) {
      Pattern.compile("[()]|[^()\\s]+")
          .matcher((String) condition)
          .results()
          .forEach(word -> words.add(word.group()));
      conditions.add(or());
    }
    test = join(conditions, false);
  }

  boolean matches(Map<String, String> event) {
    return test.test(event);
  }

  private Predicate<Map<String, String>> or() {
    Predicate<Map<String, String>> left = and();
    return accept("or") ? left.or(or()) : left;
  }

  private Predicate<Map<String, String>> and() {
    Predicate<Map<String, String>> left = unary();
    return accept("and") ? left.and(and()) : left;
  }

  private Predicate<Map<String, String>> unary() {
    String word = words.remove();
    if (word.equals("not")) {
      return unary().negate();
    }
    if (word.equals("(")) {
      Predicate<Map<String, String>> inner = or();
      words.remove();
      return inner;
    }
    if (!accept("of")) {
      return search(searches.get(word));
    }
    String target = words.remove();
    String pattern = target.equals("them") ? "[^_].*" : target.replace("*", ".*");
    return join(
        searches.keySet().stream()
            .filter(name -> name.matches(pattern))
            .map(name -> search(searches.get(name)))
            .toList(),
        word.equals("all"));
  }

  private boolean accept(String word) {
    return word.equals(words.peek()) && words.remove() != null;
  }

  private static Predicate<Map<String, String>> search(Object search) {
    return join(
        listOf(search).stream()
            .map(
                item ->
                    item instanceof Map<?, ?> map
                        ? join(
                            map.entrySet().stream()
                                .map(entry -> field((String) entry.getKey(), entry.getValue()))
                                .toList(),
                            true)
                        : field("", item))
            .toList(),
        false);
  }

  private static Predicate<Map<String, String>> field(String key, Object values) {
    List<String> parts = List.of(key.split("\\|"));
    String name = parts.get(0).toLowerCase(Locale.ROOT);
    List<String> modifiers = new ArrayList<>(parts.subList(1, parts.size()));
    if (name.isEmpty()) {
      modifiers.add("contains");
    }
    List<Predicate<Map<String, String>>> tests = new ArrayList<>();
    for (Object item : listOf(values)) {
      String value = (String) item;
      if (value == null || modifiers.contains("exists")) {
        tests.add(event -> event.containsKey(name) == "true".equals(value));
      } else if (modifiers.contains("fieldref")) {
        String other = value.toLowerCase(Locale.ROOT);
        tests.add(
            event ->
                event.containsKey(name)
                    && event.containsKey(other)
                    && regex(Pattern.quote(event.get(other)), modifiers).test(event.get(name))
                        != modifiers.contains("neq"));
      } else {
        Predicate<String> matches = value(value, modifiers);
        tests.add(
            event ->
                name.isEmpty()
                    ? event.values().stream().anyMatch(matches)
                    : event.containsKey(name) && matches.test(event.get(name)));
      }
    }
    Predicate<Map<String, String>> joined = join(tests, modifiers.contains("all"));
    return modifiers.contains("neq") && !modifiers.contains("fieldref")
        ? joined.negate().and(event -> event.containsKey(name))
        : joined;
  }

  private static Predicate<String> value(String value, List<String> modifiers) {
    if (modifiers.contains("re")) {
      return Pattern.compile(
              value,
              Pattern.UNIX_LINES
                  | (modifiers.contains("i") ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0)
                  | (modifiers.contains("m") ? Pattern.MULTILINE : 0)
                  | (modifiers.contains("s") ? Pattern.DOTALL : 0))
          .asPredicate();
    }
    if (modifiers.contains("cidr")) {
      byte[] network = address(value.split("/")[0]);
      int free = 8 * network.length - Integer.parseInt(value.split("/")[1]);
      return text ->
          address(text).length == network.length
              && new BigInteger(1, address(text))
                  .shiftRight(free)
                  .equals(new BigInteger(1, network).shiftRight(free));
    }
    for (String order : List.of("lt", "lte", "gt", "gte")) {
      if (modifiers.contains(order)) {
        return text ->
            text.matches("\\s*-?\\d+(\\.\\d*)?\\s*")
                && switch (Double.compare(Double.parseDouble(text), Double.parseDouble(value))) {
                  case 0 -> order.endsWith("e");
                  case 1 -> order.startsWith("g");
                  default -> order.startsWith("l");
                };
      }
    }
    if (modifiers.contains("base64") || modifiers.contains("base64offset")) {
      return regex(
          String.join("|", encodings(value, modifiers).stream().map(Pattern::quote).toList()),
          modifiers);
    }
    StringBuilder pattern = new StringBuilder();
    Pattern.compile("(?sU)\\\\[*?\\\\]|(\\B[-/]\\b)|.")
        .matcher(value)
        .results()
        .forEach(
            token ->
                pattern.append(
                    token.group(1) != null && modifiers.contains("windash")
                        ? "[-/\u2013\u2014\u2015]"
                        : token.group().equals("*")
                            ? ".*"
                            : token.group().equals("?")
                                ? "."
                                : Pattern.quote(token.group().replaceFirst("^\\\\(?=.)", ""))));
    return regex(pattern.toString(), modifiers);
  }

  private static List<String> encodings(String value, List<String> modifiers) {
    byte[] bytes =
        ((modifiers.contains("utf16") ? "\uFEFF" : "") + value.replaceAll("\\\\([*?\\\\])", "$1"))
            .getBytes(
                modifiers.contains("utf16be")
                    ? StandardCharsets.UTF_16BE
                    : Stream.of("wide", "utf16le", "utf16").anyMatch(modifiers::contains)
                        ? StandardCharsets.UTF_16LE
                        : StandardCharsets.UTF_8);
    if (modifiers.contains("base64")) {
      return List.of(Base64.getEncoder().encodeToString(bytes));
    }
    return IntStream.range(0, 3)
        .mapToObj(
            i -> {
              byte[] padded = new byte[i + bytes.length];
              System.arraycopy(bytes, 0, padded, i, bytes.length);
              String encoded = Base64.getEncoder().encodeToString(padded);
              return encoded.substring(
                  List.of(0, 2, 3).get(i),
                  encoded.length() - List.of(0, 3, 2).get(padded.length % 3));
            })
        .toList();
  }

  private static Predicate<String> regex(String body, List<String> modifiers) {
    boolean inside = modifiers.contains("contains");
    return Pattern.compile(
            (inside || modifiers.contains("endswith") ? "" : "\\A")
                + "(?:"
                + body
                + ")"
                + (inside || modifiers.contains("startswith") ? "" : "\\z"),
            Pattern.DOTALL
                | (modifiers.contains("cased")
                    ? 0
                    : Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE))
        .asPredicate();
  }

  /**
   * Empty for text that is no address. Only what is plainly a literal is parsed, so no name is
   * looked up.
   */
  private static byte[] address(String text) {
    String octet = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    try {
      return text.matches(octet + "(\\." + octet + "){3}")
          ? InetAddress.getByName(text).getAddress()
          : text.matches("\\p{XDigit}*:[:\\p{XDigit}]+")
              ? InetAddress.getByName("[" + text + "]").getAddress()
              : new byte[0];
    } catch (UnknownHostException e) {
      return new byte[0];
    }
  }

  private static <T> Predicate<T> join(List<Predicate<T>> tests, boolean all) {
    return event -> {
      for (Predicate<T> test : tests) {
        if (test.test(event) != all) {
          return !all;
        }
      }
      return all;
    };
  }

  private static List<?> listOf(Object value) {
    return value instanceof List<?> list ? list : Collections.singletonList(value);
  }

  /**
   * An event made of the rule's own values, with now and then one missing, cut short or in upper
   * case.
   */
  Map<String, String> eventNear(Random random) {
    Map<String, String> event = new HashMap<>();
    searches.forEach(
        (name, search) -> {
          if (random.nextInt(10) < (name.startsWith("filter") ? 2 : 9)) {
            Object item = pick(listOf(search), random);
            (item instanceof Map<?, ?> map ? map : Map.of("", item))
                .forEach((key, values) -> fill(event, (String) key, listOf(values), random));
          }
        });
    event.replaceAll(
        (field, text) ->
            switch (random.nextInt(14)) {
              case 0 ->
                  text.isEmpty()
                      ? "x"
                      : text.substring(0, text.offsetByCodePoints(text.length(), -1));
              case 1 -> "x" + text;
              case 2 -> text + "x";
              case 3, 4 -> text.toUpperCase(Locale.ROOT);
              case 5 -> text.replace(" -", " /");
              default -> text;
            });
    return event;
  }

  private static void fill(Map<String, String> event, String key, List<?> values, Random random) {
    List<String> modifiers = List.of(key.split("\\|"));
    String name =
        modifiers.get(0).isEmpty() ? "message" : modifiers.get(0).toLowerCase(Locale.ROOT);
    for (Object item :
        modifiers.contains("all") ? values : Collections.singletonList(pick(values, random))) {
      if (item instanceof String value) {
        String text =
            modifiers.contains("cidr")
                ? value.split("/")[0]
                : key.contains("base64")
                    ? (String) pick(encodings(value, modifiers), random)
                    : Pattern.compile("\\\\[*?\\\\]|[*?]")
                        .matcher(value)
                        .replaceAll(
                            token ->
                                token.group().length() == 1 ? "z" : "\\" + token.group().charAt(1));
        if (modifiers.contains("fieldref")) {
          event.put(value.toLowerCase(Locale.ROOT), text);
        }
        event.merge(
            name,
            text,
            (old, added) ->
                modifiers.contains("startswith")
                    ? added + old
                    : modifiers.contains("endswith")
                            || modifiers.contains("contains")
                            || modifiers.contains("all")
                        ? old + added
                        : added);
      }
    }
  }

  private static Object pick(List<?> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
