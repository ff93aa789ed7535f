package dev.skipstone.expr.function.library.nested;

import dev.skipstone.core.vector.StructVector;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.io.type.DataType.Struct;
import dev.skipstone.io.type.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Making structs, and reading their fields. */
public final class StructFunctions {

  private StructFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "named_struct struct_pack",
        "A struct of names and values by turns; also written `{'a': 1}` or `struct_pack(a := 1)`.",
        "{'ip': '10.0.0.1', 'port': 443}")) {
      in.add("ANY, ANY... -> STRUCT")
          .binds(call -> struct(call, namedValues(call, 0, new LinkedHashMap<>())));
    }
    if (in.declares(
        "row struct", "A struct whose fields have no names.", "row(1, 'a')", Lineage.STRUCT)) {
      in.add("ANY, ANY... -> STRUCT")
          .seesNulls()
          .returns(
              call ->
                  new Struct(
                      call.all().stream().map(value -> new Field("", value.type())).toList()))
          .kernel(
              (call, context) ->
                  (arguments, size) -> new StructVector(List.of(arguments), null, size));
    }
    if (in.declares(
        "struct_extract struct_extract_at",
        "A field, by name or position; also written `s.name`.",
        "struct_extract({'a': 1}, 'a')")) {
      in.add("STRUCT, VARCHAR|BIGINT -> ANY")
          .binds(
              call -> {
                Struct type = (Struct) call.type(0);
                long index =
                    call.constant(1) instanceof Long position
                        ? position - 1
                        : type.indexOf(call.constant(1).toString());
                if (index < 0 || index >= type.children().size()) {
                  throw call.invalid(type + " has no field " + call.constant(1));
                }
                return field(call.get(0), (int) index);
              });
    }
    if (in.declares(
        "struct_insert struct_update",
        "The struct with fields added or replaced.",
        "struct_insert({'a': 1}, 'b', 2)")) {
      in.add("STRUCT, ANY... -> STRUCT")
          .binds(call -> struct(call, namedValues(call, 1, fieldsOf(List.of(call.get(0))))));
    }
    if (in.declares(
        "struct_concat", "The fields of several structs.", "struct_concat({'a': 1}, {'b': 2})")) {
      in.add("STRUCT, STRUCT... -> STRUCT").binds(call -> struct(call, fieldsOf(call.all())));
    }
    if (in.declares("struct_keys", "The names of the fields.", "struct_keys({'a': 1, 'b': 2})")) {
      in.add("STRUCT -> VARCHAR[]")
          .values(row -> row.type(0).children().stream().map(Field::name).toList());
    }
  }

  private static Expr field(Expr struct, int index) {
    return struct instanceof Literal literal
        ? new Literal(
            literal.value() instanceof List<?> values ? values.get(index) : null,
            struct.type().children().get(index).type(),
            true)
        : new Expr.FieldOf(struct, index);
  }

  private static Map<String, Expr> fieldsOf(List<Expr> structs) {
    Map<String, Expr> fields = new LinkedHashMap<>();
    for (Expr struct : structs) {
      for (int i = 0; i < struct.type().children().size(); i++) {
        fields.put(struct.type().children().get(i).name(), field(struct, i));
      }
    }
    return fields;
  }

  private static Map<String, Expr> namedValues(
      CallArguments call, int first, Map<String, Expr> fields) {
    if ((call.count() - first) % 2 != 0) {
      throw call.invalid("each value needs a name, as in name := value");
    }
    Set<String> named = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = first; i < call.count(); i += 2) {
      if (!named.add(call.constant(i).toString())) {
        throw call.invalid("two fields are named " + call.constant(i));
      }
      fields.put(call.constant(i).toString(), call.get(i + 1));
    }
    return fields;
  }

  /** Names live in the type, so every struct is made by {@code row}. */
  private static Expr struct(CallArguments call, Map<String, Expr> fields) {
    Struct type =
        new Struct(
            fields.entrySet().stream()
                .map(field -> new Field(field.getKey(), field.getValue().type()))
                .toList());
    Expr unnamed = call.call("row", List.copyOf(fields.values()));
    return unnamed instanceof Literal literal
        ? new Literal(literal.value(), type)
        : new Expr.Call("row", unnamed.children(), type);
  }
}
