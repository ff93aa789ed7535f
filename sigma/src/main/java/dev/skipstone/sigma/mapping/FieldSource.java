package dev.skipstone.sigma.mapping;

import dev.skipstone.scan.function.text.CaseMapper;
import dev.skipstone.sigma.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a rule's field is in the table.
 *
 * @param columns paths, of which the first that the table has is taken; none if the field is
 *     refused
 * @param prefix a column whose value, where there is one, goes first with the separator
 * @param fallback a column for the rows where the value is null
 * @param values if not empty, the only values that a rule may ask for, each with the column's own
 * @param exceptions text, in lower case, that the table spells in another way than rules do
 */
public record FieldSource(
    List<String> columns,
    @Nullable String prefix,
    String separator,
    @Nullable String fallback,
    Map<String, List<String>> values,
    List<String> exceptions) {
  public static FieldSource of(List<String> columns) {
    return new FieldSource(columns, null, "", null, Map.of(), List.of());
  }

  static FieldSource read(Yaml source) {
    if (!source.isMap()) {
      return of(source.isNull() ? List.of() : source.texts());
    }
    source.allowOnly("column", "join", "with", "else", "values", "except");
    List<String> joined = source.find("join").map(Yaml::texts).orElse(null);
    if (joined != null && (joined.size() != 2 || source.find("column").isPresent())) {
      throw source.place().refuse("join takes two columns, and stands in place of column.");
    }
    Map<String, List<String>> values = new LinkedHashMap<>();
    source
        .find("values")
        .map(Yaml::entries)
        .orElse(Map.of())
        .forEach((asked, stored) -> values.put(CaseMapper.lower(asked), stored.texts()));
    return new FieldSource(
        joined == null ? source.get("column").texts() : joined.subList(1, 2),
        joined == null ? null : joined.get(0),
        source.find("with").map(Yaml::text).orElse(""),
        source.find("else").map(Yaml::text).orElse(null),
        values,
        source.find("except").map(Yaml::texts).orElse(List.of()).stream()
            .map(CaseMapper::lower)
            .toList());
  }

  static Map<String, FieldSource> readAll(Yaml owner) {
    Map<String, FieldSource> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    owner
        .find("fields")
        .map(Yaml::entries)
        .orElse(Map.of())
        .forEach((name, source) -> fields.put(name, read(source)));
    return fields;
  }
}
