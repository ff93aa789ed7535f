package dev.skipstone.planner.directory;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.io.type.StoredField;
import dev.skipstone.io.type.ValueText;
import dev.skipstone.planner.table.FilePaths;
import dev.skipstone.planner.table.Partitioning;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Columns from the {@code key=value} directories of a path, found and typed as DuckDB does. */
public record HivePartitioning(List<StoredField> columns, boolean hasFileName)
    implements Partitioning {
  private static final String FILE_NAME = "filename";
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d*");
  private static final Pattern DATE = Pattern.compile("\\d{4,}-\\d\\d?-\\d\\d?");
  private static final Pattern TIMESTAMP = Pattern.compile(DATE.pattern() + "[ T]\\d[\\d:.+Z-]*");

  /** With {@code wanted} null, the files are partitioned if all of them have the same keys. */
  public static HivePartitioning of(
      List<FileInfo> files, @Nullable Boolean wanted, boolean inferTypes) {
    HivePartitioning none = new HivePartitioning(List.of(), false);
    if (Boolean.FALSE.equals(wanted)) {
      return none;
    }
    Map<String, Set<String>> values = new TreeMap<>();
    Set<String> keys = directories(files.get(0)).keySet();
    for (FileInfo file : files) {
      Map<String, String> own = directories(file);
      if (!own.keySet().equals(keys)) {
        if (wanted == null) {
          return none;
        }
        throw ErrorCode.INVALID_ARGUMENT.error(
            "%s is partitioned by %s, but %s by %s. Read them apart, or pass hive_partitioning => false.",
            files.get(0).path(), keys, file.path(), own.keySet());
      }
      own.forEach((key, text) -> values.computeIfAbsent(key, unused -> new HashSet<>()).add(text));
    }
    List<Field> fields = new ArrayList<>();
    values.forEach(
        (key, texts) -> fields.add(new Field(key, inferTypes ? typeOf(texts) : Primitive.VARCHAR)));
    return new HivePartitioning(StoredField.of(fields), false);
  }

  /** Adds a column that holds each file's path. */
  public HivePartitioning withFileName() {
    List<StoredField> more = new ArrayList<>(columns);
    more.removeIf(column -> column.name().equals(FILE_NAME));
    more.add(0, StoredField.of(new Field(FILE_NAME, Primitive.VARCHAR)));
    return new HivePartitioning(List.copyOf(more), true);
  }

  public Map<String, String> textsOf(FileInfo file) {
    Map<String, String> texts = columns.isEmpty() ? Map.of() : directories(file);
    if (hasFileName) {
      texts.put(FILE_NAME, file.path());
    }
    return texts;
  }

  @Override
  public @Nullable Object value(StoredField column, Map<String, String> texts) {
    String text = texts.get(column.name());
    if (text == null || isNull(text)) {
      return null;
    }
    boolean isPath = hasFileName && column.name().equals(FILE_NAME);
    return ValueText.parse(isPath ? text : FilePaths.decode(text), column.type(), ZoneOffset.UTC);
  }

  private static boolean isNull(String text) {
    return text.equalsIgnoreCase("null") || text.equals("__HIVE_DEFAULT_PARTITION__");
  }

  private static Map<String, String> directories(FileInfo file) {
    Map<String, String> values = new HashMap<>();
    String[] names = file.path().split("/", -1);
    for (int i = 0; i < names.length - 1; i++) {
      int equals = names[i].indexOf('=');
      if (equals > 0 && equals == names[i].lastIndexOf('=')) {
        values.putIfAbsent(
            FilePaths.decode(names[i].substring(0, equals)), names[i].substring(equals + 1));
      }
    }
    return values;
  }

  private static DataType typeOf(Set<String> texts) {
    Set<DataType> types = new HashSet<>();
    for (String text : texts) {
      if (!isNull(text)) {
        types.add(typeOf(text));
      }
    }
    return types.size() == 1 ? types.iterator().next() : Primitive.VARCHAR;
  }

  private static DataType typeOf(String text) {
    DataType type = Primitive.VARCHAR;
    if (INTEGER.matcher(text).matches()) {
      type = Primitive.BIGINT;
    } else if (DATE.matcher(text).matches()) {
      type = Primitive.DATE;
    } else if (TIMESTAMP.matcher(text).matches()) {
      type = Primitive.TIMESTAMP;
    }
    return ValueText.tryParse(text, type, ZoneOffset.UTC) == null ? Primitive.VARCHAR : type;
  }
}
