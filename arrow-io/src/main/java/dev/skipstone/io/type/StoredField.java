package dev.skipstone.io.type;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A table's field, and how to find it in a data file: by {@code id} if it has one and the file has
 * ids, else by {@code storedName} in any case. A field that a file lacks is null there.
 *
 * @param id the Parquet field id, or {@link #NO_ID}
 * @param children one for each of {@code type.children()}
 * @param metadata the table format's properties of the field, as text
 */
public record StoredField(
    String name,
    DataType type,
    String storedName,
    int id,
    boolean nullable,
    List<StoredField> children,
    Map<String, String> metadata)
    implements Serializable {
  public static final int NO_ID = -1;

  /** A nullable field that is stored under its own name. */
  public static StoredField of(Field field) {
    return new StoredField(
        field.name(),
        field.type(),
        field.name(),
        NO_ID,
        true,
        of(field.type().children()),
        Map.of());
  }

  public static List<StoredField> of(List<Field> fields) {
    return fields.stream().map(StoredField::of).toList();
  }

  public Field field() {
    return new Field(name, type);
  }
}
