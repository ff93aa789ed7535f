package dev.skipstone.jdbc;

import dev.skipstone.io.type.DataType;
import java.sql.Struct;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A struct's fields, copied out of their batch. */
record JdbcStruct(DataType type, @Nullable Object[] attributes) implements Struct {
  @Override
  public String getSQLTypeName() {
    return type.toString();
  }

  @Override
  public @Nullable Object[] getAttributes() {
    return attributes.clone();
  }

  @Override
  public @Nullable Object[] getAttributes(Map<String, Class<?>> types) {
    return getAttributes();
  }

  Map<String, @Nullable Object> byName() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < attributes.length; i++) {
      fields.put(type.children().get(i).name(), attributes[i]);
    }
    return fields;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JdbcStruct struct && Arrays.deepEquals(attributes, struct.attributes);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(attributes);
  }

  @Override
  public String toString() {
    return byName().toString();
  }
}
