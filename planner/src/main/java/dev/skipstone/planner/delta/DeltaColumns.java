package dev.skipstone.planner.delta;

import dev.skipstone.io.type.StoredField;
import java.util.List;

/** Lends the schema parser to the package that commits. */
public final class DeltaColumns {
  private DeltaColumns() {}

  /** The columns in a schema string, under a column mapping mode. */
  public static List<StoredField> parse(String root, String columnMapping, String schema) {
    return new DeltaSchema(root, columnMapping).parse(schema);
  }
}
