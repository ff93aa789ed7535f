package dev.skipstone.scan.function.json;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A way into a JSON document: a JSONPath such as {@code $.a[0].*}, a pointer such as {@code /a/0},
 * or a key.
 */
public final class JsonPath {
  public static final JsonPath ROOT = new JsonPath(List.of());
  private static final Pattern STEP =
      Pattern.compile(
          "(\\.\\.|\\.\\*\\*)(?=.|$)|\\.?(\\*|\\[\\*\\])|\\.?\\[#?(-?\\d{1,9})\\]|\\.?\\[['\"]([^'\"]*+)['\"]\\]|\\.?\"([^\"]*+)\"|(?:\\.|(?<=\\.))([^.\\[]++)");
  private final List<Step> steps;
  private final List<String> leadingKeys;

  /** A member by key, an element by index, either, or with neither all of them. */
  private record Step(@Nullable String key, @Nullable Integer index, boolean descendants) {}

  private JsonPath(List<Step> steps) {
    this.steps = steps;
    this.leadingKeys = steps.stream().map(Step::key).takeWhile(Objects::nonNull).toList();
  }

  public static JsonPath parse(String text) {
    if (text.startsWith("lax $") || text.startsWith("strict $")) {
      return parse(text.substring(text.indexOf('$')));
    }
    if (text.startsWith("/")) {
      return new JsonPath(
          Arrays.stream(text.substring(1).split("/", -1))
              .map(
                  key ->
                      new Step(
                          key.replace("~1", "/").replace("~0", "~"),
                          key.matches("\\d{1,9}") ? Integer.valueOf(key) : null,
                          false))
              .toList());
    }
    if (!text.startsWith("$")) {
      return text.isEmpty() ? ROOT : new JsonPath(List.of(new Step(text, null, false)));
    }
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(text).useTransparentBounds(true);
    for (int at = 1; at < text.length(); at = step.end()) {
      if (!step.region(at, text.length()).lookingAt()) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "Cannot read the JSON path '%s' from character %d on. Write it as in '$.user.roles[0]'.",
            ValueText.abbreviate(text), at + 1);
      }
      String key =
          step.group(4) != null
              ? step.group(4)
              : step.group(5) != null ? step.group(5) : step.group(6);
      steps.add(
          new Step(
              key,
              step.group(3) == null ? null : Integer.valueOf(step.group(3)),
              step.group(1) != null));
    }
    return new JsonPath(steps);
  }

  /** Whether it may find several values. */
  public boolean hasWildcard() {
    return steps.stream().anyMatch(step -> step.key() == null && step.index() == null);
  }

  public List<Object> find(Object document) {
    List<Object> found = List.of(document);
    for (Step step : steps) {
      List<Object> next = new ArrayList<>();
      for (Object value : found) {
        follow(step, value, next);
      }
      found = next;
    }
    return found;
  }

  List<String> leadingKeys() {
    return leadingKeys;
  }

  /** The members or elements of a value. */
  public static Collection<?> childrenOf(Object value) {
    return value instanceof Map<?, ?> members
        ? members.values()
        : value instanceof List<?> items ? items : List.of();
  }

  private static void follow(Step step, Object value, List<Object> found) {
    Integer index = step.index();
    if (step.descendants()) {
      found.add(value);
      for (Object child : childrenOf(value)) {
        follow(step, child, found);
      }
    } else if (step.key() == null && index == null) {
      found.addAll(childrenOf(value));
    } else if (value instanceof Map<?, ?> members && members.containsKey(step.key())) {
      found.add(members.get(step.key()));
    } else if (value instanceof List<?> items
        && index != null
        && index < items.size()
        && index >= -items.size()) {
      found.add(items.get(Math.floorMod(index, items.size())));
    }
  }
}
