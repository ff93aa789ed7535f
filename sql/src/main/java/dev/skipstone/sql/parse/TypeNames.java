package dev.skipstone.sql.parse;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.Spelling;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Decimal;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Layout;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/** DuckDB's and Spark's names for the types that hold no other type. */
final class TypeNames {
  private static final Map<String, DataType> TYPES = new HashMap<>();
  private static final Decimal DEFAULT_DECIMAL = new Decimal(18, 3);

  static {
    define(Primitive.BOOLEAN, "BOOLEAN BOOL LOGICAL");
    define(Primitive.TINYINT, "TINYINT INT1 BYTE");
    define(Primitive.SMALLINT, "SMALLINT INT2 INT16 SHORT UTINYINT UINT8");
    define(Primitive.INTEGER, "INTEGER INT INT4 INT32 SIGNED USMALLINT UINT16");
    define(Primitive.BIGINT, "BIGINT INT8 INT64 LONG UINTEGER UINT32");
    define(new Decimal(20, 0), "UBIGINT UINT64");
    define(new Decimal(Decimal.MAX_PRECISION, 0), "HUGEINT INT128");
    define(DEFAULT_DECIMAL, "DECIMAL DEC NUMERIC");
    define(Primitive.FLOAT, "FLOAT FLOAT4 REAL");
    define(Primitive.DOUBLE, "DOUBLE FLOAT8");
    define(Primitive.VARCHAR, "VARCHAR STRING TEXT CHAR CHARACTER BPCHAR NVARCHAR JSON");
    define(Primitive.BLOB, "BLOB BINARY VARBINARY BYTEA");
    define(Primitive.DATE, "DATE");
    define(Primitive.TIME, "TIME");
    define(Primitive.TIMESTAMP, "TIMESTAMP DATETIME TIMESTAMP_NTZ TIMESTAMP_US");
    define(Primitive.TIMESTAMPTZ, "TIMESTAMPTZ TIMESTAMP_LTZ");
    define(Primitive.INTERVAL, "INTERVAL");
  }

  private TypeNames() {}

  private static void define(DataType type, String names) {
    for (String name : names.split(" ")) {
      TYPES.put(name, type);
    }
  }

  /** The type with this name; {@code precision} is -1 if none was given. */
  static DataType resolve(String name, int precision, int scale, Token place) {
    DataType type = TYPES.get(name.toUpperCase(Locale.ROOT));
    if (type == null) {
      throw new Mistake(
          ErrorCode.UNSUPPORTED,
          place,
          "The type "
              + name
              + " is not supported."
              + Spelling.suggest(name, new TreeSet<>(TYPES.keySet())));
    }
    if (precision < 0) {
      return type;
    }
    if (type.equals(DEFAULT_DECIMAL)) {
      if (precision < 1 || precision > Decimal.MAX_PRECISION || scale > precision) {
        throw new Mistake(
            ErrorCode.INVALID_ARGUMENT,
            place,
            "A DECIMAL has 1 to 38 digits, and no more than that after the point");
      }
      return new Decimal(precision, scale);
    }
    if (type == Primitive.FLOAT) {
      return precision > 24 ? Primitive.DOUBLE : type;
    }
    // The length of a string is only a remark, as in DuckDB.
    if (type.layout() != Layout.BYTES && !(type.isTimestamp() && precision > 3)) {
      Trees.refuse(place, name + "(" + precision + ")");
    }
    return type;
  }
}
