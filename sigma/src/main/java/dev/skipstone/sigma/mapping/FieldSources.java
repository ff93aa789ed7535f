package dev.skipstone.sigma.mapping;

import dev.skipstone.sigma.yaml.Yaml;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Fields by name, in any case. A name that ends in {@code *} stands for all that start so, and the
 * rest of such a name takes the place of {@code $} in its columns.
 */
public record FieldSources(SortedMap<String, FieldSource> byName) {
  public static final FieldSources NONE =
      new FieldSources(
          Collections.unmodifiableSortedMap(new TreeMap<>(String.CASE_INSENSITIVE_ORDER)));

  static FieldSources read(Yaml owner) {
    SortedMap<String, FieldSource> fields = new TreeMap<>(NONE.byName);
    owner
        .entries("fields")
        .forEach(
            (name, source) -> {
              if (fields.put(name, FieldSource.read(source)) != null) {
                throw source
                    .place()
                    .refuse(
                        "The field %s is given twice, as case does not count. Remove one.", name);
              }
            });
    return new FieldSources(fields);
  }

  public @Nullable FieldSource find(String field) {
    FieldSource named = byName.get(field);
    for (int end = field.length(); named == null && end >= 0; end--) {
      FieldSource family = byName.get(field.substring(0, end) + "*");
      named = family == null ? null : family.filledWith(field.substring(end));
    }
    return named;
  }

  /** Whether every name is a field. */
  boolean areComplete() {
    return byName.containsKey("*");
  }

  /** These, but for those that the others also give. */
  FieldSources under(FieldSources others) {
    SortedMap<String, FieldSource> both = new TreeMap<>(byName);
    both.putAll(others.byName);
    return new FieldSources(both);
  }
}
