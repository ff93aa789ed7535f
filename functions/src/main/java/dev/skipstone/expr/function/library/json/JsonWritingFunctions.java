package dev.skipstone.expr.function.library.json;

import static dev.skipstone.expr.function.library.json.JsonFunctions.document;
import static dev.skipstone.expr.function.library.json.JsonFunctions.member;

import dev.skipstone.core.json.TreeReader;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.expr.function.json.JsonPath;
import dev.skipstone.expr.function.json.JsonText;
import dev.skipstone.expr.function.json.JsonTrees;
import dev.skipstone.expr.function.json.SqlJson;
import dev.skipstone.expr.function.kernel.RowKernel;
import dev.skipstone.io.settings.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Making JSON text from values and from other JSON. */
public final class JsonWritingFunctions {

  private JsonWritingFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "json json_parse json_format",
        "The text as JSON, checked and without spaces.",
        "json('{\"a\": 1}')")) {
      in.add("VARCHAR -> JSON")
          .values(row -> SqlJson.write(document(row, 0, JsonPath.ROOT), false))
          .fails();
      in.add("ANY -> JSON").binds(call -> call.call("to_json", call.all()));
    }
    if (in.declares(
        "as_json",
        "What a cast to JSON does: text is checked and kept, and any other value is converted.",
        "'[1, 2]'::JSON")) {
      in.add("VARCHAR -> JSON")
          .fails()
          .values(
              row -> {
                document(row, 0, JsonPath.ROOT);
                return row.value(0);
              });
      in.add("ANY -> JSON").binds(call -> call.call("to_json", call.all()));
    }
    if (in.declares("json_pretty", "JSON on indented lines.", "json_pretty('[]')")) {
      in.add("JSON -> VARCHAR")
          .values(row -> SqlJson.write(document(row, 0, JsonPath.ROOT), true))
          .fails();
    }
    if (in.declares(
        "to_json json_quote array_to_json row_to_json",
        "Any value as JSON.",
        "to_json({'a': [1, 2]})")) {
      in.add("ANY -> JSON")
          .kernel(
              (call, context) -> {
                if (Functions.isJson(call.children().get(0))) {
                  return RowKernel.ofBoxed(
                      call, context, false, row -> SqlJson.write(member(row, 0), false));
                }
                JsonText text = new JsonText(context.settings().get(Settings.TIME_ZONE));
                return RowKernel.<BytesBuilder>writing(
                    call,
                    context,
                    false,
                    (row, out) -> text.append(row.vector(0), row.position(0), row.type(0), out));
              });
    }
    if (in.declares("json_array", "A JSON array of the arguments.", "json_array(1, 'a', NULL)")) {
      in.add("ANY... -> JSON")
          .seesNulls()
          .values(
              row ->
                  SqlJson.write(
                      IntStream.range(0, row.count()).mapToObj(i -> member(row, i)).toList(),
                      false));
    }
    if (in.declares(
        "json_object",
        "A JSON object of keys and values by turns.",
        "json_object('a', 1, 'b', 'x')")) {
      in.add("ANY... -> JSON")
          .seesNulls()
          .fails()
          .values(
              row -> {
                Map<Object, Object> members = new LinkedHashMap<>();
                for (int i = 0; i < row.count(); i += 2) {
                  if (!row.has(i + 1) || row.isNull(i)) {
                    throw row.invalid("each value needs a key that is not NULL");
                  }
                  TreeReader.put(
                      members,
                      ValueText.format(row.value(i), row.type(i), row.zone()),
                      member(row, i + 1));
                }
                return SqlJson.write(members, false);
              });
    }
    if (in.declares(
        "json_merge_patch",
        "The first document changed by the second, as RFC 7396 describes.",
        "json_merge_patch('{\"a\": 1}', '{\"a\": null, \"b\": 2}')")) {
      in.add("JSON, JSON -> JSON")
          .values(
              row ->
                  SqlJson.write(
                      JsonTrees.patched(
                          document(row, 0, JsonPath.ROOT), document(row, 1, JsonPath.ROOT)),
                      false))
          .fails();
    }
  }
}
