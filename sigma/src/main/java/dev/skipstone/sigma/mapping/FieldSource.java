package dev.skipstone.sigma.mapping;

import dev.skipstone.sigma.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Where a rule's field is in the table, and how the table spells its values.
 *
 * @param origins in each event, the first that has a value counts; none if the field is refused
 * @param trim characters to drop from the end of the value
 * @param cases the first that fits a rule's value translates it
 */
public record FieldSource(List<Origin> origins, String trim, List<Case> cases) {
  /** One place where a field may be. */
  public sealed interface Origin {}

  /** A dotted path. */
  public record Column(String path) implements Origin {}

  /** A fixed value, for the events that have none of the places before it. */
  public record Text(String value) implements Origin {}

  /** A column, behind the value of a {@code prefix} column and a separator where there is one. */
  public record Join(String prefix, String separator, String column) implements Origin {}

  /** Those of some parts that an event has, end to end. */
  public record Parts(List<Part> parts) implements Origin {}

  /** The first of some columns that has a value, between two texts. */
  public record Part(String before, List<String> columns, String after) {
    private static Part read(Yaml part) {
      if (!part.isMap()) {
        return new Part("", part.texts(), "");
      }
      part.allowOnly("before", "column", "after");
      return new Part(
          part.find("before").map(Yaml::text).orElse(""),
          part.get("column").texts(),
          part.find("after").map(Yaml::text).orElse(""));
    }
  }

  /**
   * What some values of a rule are in the table.
   *
   * @param isExact whether it is only for a value that is compared to the whole field
   * @param templates none if the table cannot tell
   * @param columns if any, tested in place of the field, for which {@code $} stands
   */
  public record Case(Pattern value, boolean isExact, List<String> templates, List<String> columns) {
    private static final Pattern GROUP = Pattern.compile("\\$(\\d)");

    /** The values to look for in place of one, or null if it does not fit. */
    public @Nullable List<String> translate(String asked) {
      Matcher parts = value.matcher(asked);
      return !parts.matches()
          ? null
          : templates.stream().map(template -> fill(template, parts)).toList();
    }

    private static String fill(String template, Matcher parts) {
      return GROUP
          .matcher(template)
          .replaceAll(
              group ->
                  Matcher.quoteReplacement(
                      Objects.toString(parts.group(Integer.parseInt(group.group(1))), "")));
    }

    private static Case read(Yaml entry) {
      entry.allowOnly("value", "exact", "as", "column");
      Yaml value = entry.get("value");
      Pattern pattern;
      try {
        pattern = pattern(value.text());
      } catch (PatternSyntaxException e) {
        throw value.place().refuse("This is no regular expression: %s.", e.getDescription());
      }
      List<String> templates = entry.texts("as");
      int groups = pattern.matcher("").groupCount();
      if (GROUP
          .matcher(String.join(" ", templates))
          .results()
          .anyMatch(group -> Integer.parseInt(group.group(1)) > groups)) {
        throw entry.get("as").place().refuse("The value has only %d groups in brackets.", groups);
      }
      return new Case(
          pattern,
          entry.find("exact").map(Yaml::truth).orElse(false),
          templates,
          entry.texts("column"));
    }
  }

  public static FieldSource of(String column) {
    return new FieldSource(List.of(new Column(column)), "", List.of());
  }

  FieldSource filledWith(String rest) {
    return new FieldSource(
        origins.stream()
            .map(
                origin ->
                    origin instanceof Column column
                        ? new Column(column.path.replace("$", rest))
                        : origin)
            .toList(),
        trim,
        cases);
  }

  static FieldSource read(Yaml source) {
    if (!source.isMap() || source.find("join").or(() -> source.find("parts")).isPresent()) {
      return new FieldSource(source.isNull() ? List.of() : origins(source), "", List.of());
    }
    source.allowOnly("column", "trim", "values", "cases");
    List<Case> cases = new ArrayList<>();
    source.items("cases").forEach(entry -> cases.add(Case.read(entry)));
    source
        .entries("values")
        .forEach(
            (asked, stored) ->
                cases.add(
                    new Case(pattern(Pattern.quote(asked)), true, stored.texts(), List.of())));
    if (source.find("values").isPresent()) {
      cases.add(new Case(pattern(".*"), false, List.of(), List.of()));
    }
    return new FieldSource(
        origins(source.get("column")), source.find("trim").map(Yaml::text).orElse(""), cases);
  }

  private static List<Origin> origins(Yaml origins) {
    return origins.items().stream().map(FieldSource::origin).toList();
  }

  private static Origin origin(Yaml origin) {
    if (!origin.isMap()) {
      return new Column(origin.text());
    }
    if (origin.find("text").isPresent()) {
      origin.allowOnly("text");
      return new Text(origin.get("text").text());
    }
    if (origin.find("parts").isPresent()) {
      origin.allowOnly("parts");
      return new Parts(origin.items("parts").stream().map(Part::read).toList());
    }
    origin.allowOnly("join", "with");
    List<String> joined = origin.get("join").texts();
    if (joined.size() != 2) {
      throw origin.place().refuse("join takes two columns.");
    }
    return new Join(joined.get(0), origin.find("with").map(Yaml::text).orElse(""), joined.get(1));
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
  }
}
