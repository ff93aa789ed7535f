package dev.skipstone.expr.function.library.json;

import static dev.skipstone.expr.function.CallArguments.literal;
import static dev.skipstone.io.type.DataType.Primitive.BIGINT;
import static dev.skipstone.io.type.DataType.Primitive.VARCHAR;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.skipstone.core.json.TreeReader;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.TypeText;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.value.VariantPath;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Coercion;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.expr.function.Overload;
import dev.skipstone.expr.function.Variants;
import dev.skipstone.expr.function.json.JsonPath;
import dev.skipstone.expr.function.json.JsonTrees;
import dev.skipstone.expr.function.json.SqlJson;
import dev.skipstone.expr.function.json.TextAtPath;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.ListOf;
import dev.skipstone.io.type.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reading JSON, which is held as VARCHAR. */
public final class JsonFunctions {
  private JsonFunctions() {}

  /** What a function makes of the value that its path finds. */
  private interface Reading {
    @Nullable Object of(Object json);
  }

  public static void declare(Declarations in) {
    if (in.declares(
        "json_extract -> json_extract_path json_query",
        "The JSON at a path: `$.a[0]`, `/a/0`, a key or an index. Wildcards, or a list of paths, give a list.",
        "json_extract('{\"a\": [1, 2]}', '$.a[1]')",
        Lineage.JSON_PARTS)) {
      atPath(in, "JSON", json -> SqlJson.write(json, false));
      inVariant(in, "JSON", (call, value) -> call.call("to_json", value));
    }
    if (in.declares(
        "json_extract_string ->> json_extract_path_text",
        "Like `json_extract`, with a string unquoted and null as NULL.",
        "json_extract_string('{\"a\": \"x\"}', '$.a')")) {
      atPath(in, "VARCHAR", SqlJson::asText)
          .around(
              (call, rowByRow) ->
                  call.children().size() > 1 && Overload.constant(call, 1) instanceof Bytes path
                      ? TextAtPath.of(JsonPath.parse(path.toString()), rowByRow)
                      : rowByRow);
      inVariant(in, "VARCHAR", (call, value) -> call.cast(value, VARCHAR));
    }
    if (in.declares(
        "get_json_object",
        "Spark's `json_extract_string`: NULL for text that is not JSON.",
        "get_json_object('{\"a\": [1]}', '$.a')")) {
      lenient(in, found -> SqlJson.asText(found.size() == 1 ? found.get(0) : found));
      inVariant(in, "VARCHAR", (call, value) -> call.cast(value, VARCHAR));
    }
    if (in.declares(
        "json_extract_scalar",
        "Athena's `json_extract_string`: NULL for an object, an array, or text that is not JSON.",
        "json_extract_scalar('{\"a\": 1}', '$.a')")) {
      lenient(
          in,
          found ->
              found.size() > 1 || JsonTrees.isContainer(found.get(0))
                  ? null
                  : SqlJson.asText(found.get(0)));
    }
    if (in.declares(
        "json_value",
        "The JSON at a path, unless it is an object or array.",
        "json_value('{\"a\": 1}', '$.a')")) {
      atPath(
          in,
          "VARCHAR",
          json ->
              JsonTrees.isContainer(json) || json == TreeReader.Null.NULL
                  ? null
                  : SqlJson.write(json, false));
    }
    if (in.declares(
        "json_array_length",
        "The length of an array, or 0 for anything else.",
        "json_array_length('{\"a\": [1, 2]}', '$.a')")) {
      atPath(in, "BIGINT", json -> json instanceof List<?> items ? items.size() : 0);
    }
    if (in.declares(
        "json_size", "The number of members or elements.", "json_size('{\"a\": 1}', '$')")) {
      atPath(in, "BIGINT", json -> JsonTrees.childrenOf(json).size());
    }
    if (in.declares(
        "json_keys json_object_keys",
        "The keys of an object.",
        "json_keys('{\"a\": 1, \"b\": 2}')")) {
      atPath(
          in,
          "VARCHAR[]",
          json ->
              json instanceof Map<?, ?> members
                  ? members.keySet().stream().map(Object::toString).toList()
                  : List.of());
    }
    if (in.declares(
        "json_entries",
        "The `key`, `value` and `type` of each member or element. `json_each` in FROM gives them as rows.",
        "json_entries('{\"a\": 1}')")) {
      in.add("JSON, VARCHAR? -> LIST")
          .fails()
          .returns(
              call ->
                  new ListOf(
                      new DataType.Struct(
                          Stream.of("key", "value", "type")
                              .map(name -> new Field(name, VARCHAR))
                              .toList())))
          .values(
              row ->
                  path(row).find(document(row, 0, path(row))).stream()
                      .flatMap(JsonFunctions::entries)
                      .toList());
    }
    if (in.declares("json_type", "The kind of a value.", "json_type('[1]')")) {
      atPath(in, "VARCHAR", JsonTrees::kind);
    }
    if (in.declares(
        "json_exists", "Whether a path finds a value.", "json_exists('{\"a\": null}', '$.a')")) {
      in.add("JSON, VARCHAR -> BOOLEAN")
          .tests(row -> !path(row).find(document(row, 0, path(row))).isEmpty())
          .fails();
    }
    if (in.declares("json_valid", "Whether the text is JSON.", "json_valid('{\"a\":')")) {
      in.add("JSON -> BOOLEAN").tests(row -> documentOrNull(row, JsonPath.ROOT) != null);
    }
    if (in.declares(
        "json_contains",
        "Whether the second value occurs within the first.",
        "json_contains('{\"a\": [1, 2]}', '2')")) {
      in.add("JSON, TEXT -> BOOLEAN")
          .tests(
              row ->
                  JsonTrees.occurs(
                      document(row, 1, JsonPath.ROOT), document(row, 0, JsonPath.ROOT)))
          .fails();
    }
    if (in.declares(
        "json_array_contains",
        "Whether a JSON array has a value.",
        "json_array_contains('[1, 2]', 2)")) {
      in.add("JSON, ANY -> BOOLEAN")
          .values(
              row ->
                  documentOrNull(row, JsonPath.ROOT) instanceof List<?> items
                      ? items.stream()
                          .map(item -> SqlJson.write(item, false))
                          .anyMatch(SqlJson.write(member(row, 1), false)::equals)
                      : null);
    }
    if (in.declares(
        "from_json json_transform",
        "JSON as a typed value, whose shape is JSON with names of types, or a Spark schema. What does not fit is NULL.",
        "from_json('{\"a\": \"1\"}', '{\"a\": \"INTEGER\"}')")) {
      in.add("JSON, VARCHAR -> ANY")
          .returns(JsonFunctions::shape)
          .values(
              row -> SqlJson.toValue(document(row, 0, JsonPath.ROOT), row.resultType(), row.zone()))
          .fails();
    }
  }

  /** Returns the overload for one path. */
  private static Overload atPath(Declarations in, String result, Reading reading) {
    Overload one =
        in.add("JSON, VARCHAR? -> " + result)
            .fails()
            .returns(
                call ->
                    call.count() > 1
                            && Coercion.isStringLiteral(call.get(1))
                            && JsonPath.parse(call.constant(1).toString()).hasWildcard()
                        ? new ListOf(call.declaredResult())
                        : call.declaredResult())
            .values(
                row -> {
                  JsonPath path = path(row);
                  List<Object> found = path.find(document(row, 0, path));
                  return row.resultType().isNested()
                          && path.hasWildcard()
                          && row.expression(1) instanceof Literal
                      ? readAll(found, reading, row)
                      : found.isEmpty() ? null : reading.of(found.get(0));
                });
    in.add("JSON, BIGINT -> " + result)
        .binds(
            call ->
                call.call(
                    call.name(),
                    call.get(0),
                    call.call("||", call.call("||", literal("$["), call.get(1)), literal("]"))));
    in.add("JSON, VARCHAR[] -> LIST")
        .binds(
            call ->
                call.call(
                    "list_value",
                    ((List<?>) call.constant(1))
                        .stream()
                            .map(
                                path ->
                                    call.call(call.name(), call.get(0), new Literal(path, VARCHAR)))
                            .toList()));
    return one;
  }

  /** A plain, constant path in a variant is a view, so that only its column is read. */
  private static void inVariant(
      Declarations in, String result, BiFunction<CallArguments, Expr, Expr> reading) {
    in.add("VARIANT, VARCHAR -> " + result)
        .binds(
            call -> {
              VariantPath path =
                  Coercion.isStringLiteral(call.get(1))
                      ? JsonPath.parse(call.constant(1).toString()).inVariant()
                      : null;
              return path == null
                  ? call.call(call.name(), call.call("to_json", call.get(0)), call.get(1))
                  : reading.apply(call, Variants.at(call.get(0), path));
            });
  }

  /** Descendants overlap, so together they may be far larger than their document. */
  private static List<@Nullable Object> readAll(
      List<Object> found, Reading reading, ArgumentRow row) {
    List<@Nullable Object> values = new ArrayList<>();
    long bytes = 0;
    for (Object json : found) {
      Object value = reading.of(json);
      bytes += Long.BYTES + (value instanceof String text ? text.length() : 0);
      row.checkSize(bytes);
      values.add(value);
    }
    return values;
  }

  private static void lenient(Declarations in, Function<List<Object>, @Nullable String> reading) {
    in.add("JSON, VARCHAR -> VARCHAR")
        .failsUnlessConstant(1)
        .values(
            row -> {
              Object document = documentOrNull(row, path(row));
              List<Object> found = document == null ? List.of() : path(row).find(document);
              return found.isEmpty() ? null : reading.apply(found);
            });
  }

  private static JsonPath path(ArgumentRow row) {
    return row.has(1) ? row.parsed(1, JsonPath::parse) : JsonPath.ROOT;
  }

  static Object document(ArgumentRow row, int i, JsonPath path) {
    try {
      return SqlJson.read(row.data(i), row.start(i), row.end(i), path);
    } catch (IOException e) {
      throw notJson(row.text(i), e);
    }
  }

  static SkipstoneException notJson(String text, IOException e) {
    return ErrorCode.INVALID_VALUE
        .error(
            "Cannot read '%s' as JSON: %s. Filter with json_valid, or wrap the call in TRY().",
            ValueText.abbreviate(text),
            e instanceof JsonProcessingException syntax
                ? syntax.getOriginalMessage()
                : e.getMessage())
        .causedBy(e);
  }

  private static @Nullable Object documentOrNull(ArgumentRow row, JsonPath path) {
    try {
      return SqlJson.read(row.data(0), row.start(0), row.end(0), path);
    } catch (IOException notJson) {
      return null;
    }
  }

  /** An argument as JSON. Text is a string, unless a JSON function made it. */
  static Object member(ArgumentRow row, int i) {
    return !row.isNull(i) && Functions.isJson(row.expression(i))
        ? document(row, i, JsonPath.ROOT)
        : SqlJson.of(row.valueOrNull(i), row.type(i), row.zone());
  }

  private static Stream<List<@Nullable String>> entries(Object json) {
    if (json instanceof Map<?, ?> members) {
      return members.entrySet().stream()
          .map(member -> entry(member.getKey().toString(), member.getValue()));
    }
    return json instanceof List<?> items
        ? IntStream.range(0, items.size()).mapToObj(i -> entry(Integer.toString(i), items.get(i)))
        : Stream.of(entry(null, json));
  }

  private static List<@Nullable String> entry(@Nullable String key, Object json) {
    return Arrays.asList(key, SqlJson.write(json, false), JsonTrees.kind(json));
  }

  private static DataType shape(CallArguments call) {
    Bytes text = (Bytes) call.constant(1);
    String written = text.toString().strip();
    if (written.matches("(?s)[\\w`].*")) { // Spark's notation
      return TypeText.parse(
          written.matches("(?is)(struct|array|map)\\s*<.*") ? written : "STRUCT<" + written + ">");
    }
    try {
      return shape(SqlJson.read(text.array(), 0, text.length(), JsonPath.ROOT), call);
    } catch (IOException e) {
      throw call.invalid(
              "the shape must be JSON, such as {\"id\": \"BIGINT\", \"tags\": [\"VARCHAR\"]}")
          .causedBy(e);
    }
  }

  private static DataType shape(Object json, CallArguments call) {
    if (json instanceof List<?> items && items.size() == 1) {
      return new ListOf(shape(items.get(0), call));
    }
    if (json instanceof Map<?, ?> members && !members.isEmpty()) {
      return new DataType.Struct(
          members.entrySet().stream()
              .map(member -> new Field(member.getKey().toString(), shape(member.getValue(), call)))
              .toList());
    }
    return TypeText.parse(json.toString(), Map.of("UBIGINT", BIGINT));
  }
}
