package dev.skipstone.expr.function.library.json;

import static dev.skipstone.io.type.DataType.Primitive.VARIANT;

import com.fasterxml.jackson.core.JsonParser;
import dev.skipstone.core.json.Json;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.TypeText;
import dev.skipstone.core.value.VariantJson;
import dev.skipstone.core.value.VariantPath;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.core.variant.VariantBuilder;
import dev.skipstone.core.variant.VariantKeys;
import dev.skipstone.core.variant.VariantKind;
import dev.skipstone.core.variant.VariantValues;
import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.core.vector.ListBuilder;
import dev.skipstone.core.vector.VariantEncoder;
import dev.skipstone.core.vector.VariantExtractor;
import dev.skipstone.core.vector.VariantTexts;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.Variants;
import dev.skipstone.expr.function.json.Fingerprint;
import dev.skipstone.expr.function.json.JsonPath;
import dev.skipstone.expr.function.json.VariantOrder;
import dev.skipstone.expr.function.json.VariantSchema;
import dev.skipstone.expr.function.json.VariantWalk;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.Kernel;
import dev.skipstone.expr.function.kernel.RowKernel;
import dev.skipstone.expr.function.kernel.VariantCasts;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Making variants, and looking into them. */
public final class VariantFunctions {
  private VariantFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "parse_json",
        "JSON text as a `VARIANT`, with every key and digit. Of a variant, it parses the string.",
        "parse_json('{\"a\": 1.50}')")) {
      in.add("JSON -> VARIANT").kernel((call, context) -> parser(call, context, false)).fails();
      in.add("VARIANT -> VARIANT")
          .binds(
              call -> call.call("parse_json", call.cast(call.get(0), DataType.Primitive.VARCHAR)));
    }
    if (in.declares(
        "try_parse_json",
        "`parse_json`, but NULL for text that is not JSON.",
        "try_parse_json('{')")) {
      in.add("JSON -> VARIANT").kernel((call, context) -> parser(call, context, true));
      in.add("VARIANT -> VARIANT")
          .binds(
              call ->
                  call.call("try_parse_json", call.cast(call.get(0), DataType.Primitive.VARCHAR)));
    }
    if (in.declares(
        "to_variant to_variant_object",
        "Any value as a `VARIANT`, as a cast gives it. Text is not parsed.",
        "to_variant({'a': [1, 2]})")) {
      in.add("ANY -> VARIANT")
          .kernel(
              (call, context) -> {
                VariantBuilder variant = new VariantBuilder();
                return RowKernel.<BytesBuilder>writing(
                    call,
                    context,
                    false,
                    (row, out) -> {
                      VariantEncoder.append(row.vector(0), row.position(0), row.type(0), variant);
                      out.appendVariant(variant);
                    });
              });
    }
    if (in.declares(
        "variant_get",
        "The value at a path such as `$.a[0]`, perhaps cast to a type.",
        "variant_get(parse_json('{\"a\": [7]}'), '$.a[0]', 'int')")) {
      in.add("VARIANT, VARCHAR, VARCHAR? -> ANY").binds(call -> get(call, false));
    }
    if (in.declares(
        "try_variant_get",
        "`variant_get`, but NULL for a value that does not fit the type.",
        "try_variant_get(parse_json('{\"a\": \"x\"}'), '$.a', 'int')")) {
      in.add("VARIANT, VARCHAR, VARCHAR? -> ANY").binds(call -> get(call, true));
    }
    if (in.declares(
        "variant_extract",
        "The value of a key, or an element counted from 1; also written `v[key]`.",
        "variant_extract(parse_json('[5, 6]'), 1)")) {
      in.add("VARIANT, VARCHAR|BIGINT -> VARIANT")
          .binds(
              call ->
                  call.get(1) instanceof Expr.Literal key && key.value() != null
                      ? Variants.at(call.get(0), step(key.value()))
                      : call.bound())
          .values(
              row -> {
                VariantExtractor extractor =
                    new VariantExtractor(VariantView.of(step(row.value(1))));
                extractor.add(row.data(0), row.start(0));
                return extractor.out().build().get(0);
              });
    }
    if (in.declares(
        "is_variant_null",
        "Whether the value is JSON's null. False for SQL's NULL.",
        "is_variant_null(parse_json('null'))")) {
      in.add("VARIANT -> BOOLEAN")
          .seesNulls()
          .tests(row -> !row.isNull(0) && kind(row) == VariantKind.NULL);
    }
    if (in.declares(
        "schema_of_variant",
        "The type of what the value holds, as Spark spells it.",
        "schema_of_variant(parse_json('{\"a\": [1]}'))")) {
      in.add("VARIANT -> VARCHAR")
          .values(row -> VariantSchema.of(row.data(0), row.start(0), root(row)).toString());
    }
    if (in.declares(
        "variant_typeof",
        "The kind of the value, without its members.",
        "variant_typeof(parse_json('[1]'))")) {
      in.add("VARIANT -> VARCHAR").values(row -> VariantSchema.nameOf(kind(row)));
    }
    if (in.declares(
        "variant_elements",
        "An array's elements, or NULL for another kind. List functions and `unnest` call it.",
        "variant_elements(parse_json('[1, \"a\"]'))")) {
      in.add("VARIANT -> VARIANT[]").values(row -> convert(row, true));
    }
    if (in.declares(
        "variant_sort_key",
        "Bytes that order variants: by kind, and then by value.",
        "variant_sort_key(parse_json('true'))")) {
      in.add("VARIANT -> BLOB")
          .values(row -> new Bytes(VariantOrder.key(row.data(0), row.start(0))));
    }
    if (in.declares(
        "variant_texts",
        "The text of each value at the first dotted path that has any, through arrays and JSON text. `*` is any key. Where the spelling given is absent, case and the spaces in keys do not count. Without a path, of every value.",
        "variant_texts(parse_json('{\"a\": [{\"B\": 1}, {\"B\": \"x\"}]}'), 'c', 'a.b')")) {
      in.add("VARIANT, VARCHAR... -> VARCHAR[]").<ListBuilder>writes(VariantFunctions::texts);
    }
    if (in.declares(
        "variant_paths",
        "Each `path` in the value, with each `kind` that it holds.",
        "variant_paths(parse_json('[1]'))")) {
      DataType entry =
          new DataType.Struct(
              List.of(
                  new Field("path", DataType.Primitive.VARCHAR),
                  new Field("kind", DataType.Primitive.VARCHAR)));
      in.add("VARIANT -> LIST")
          .returns(call -> new DataType.ListOf(entry))
          .values(row -> new VariantWalk(row.data(0), row.start(0)).paths());
    }
    if (in.declares(
        "fingerprint",
        "A digest of any values that is the same in every release. The order of fields does not count, nor do fields that are NULL.",
        "fingerprint('r1', {'a': 1, 'b': NULL})")) {
      in.add("ANY, ANY... -> VARCHAR")
          .seesNulls()
          .binds(
              call ->
                  call.bound(
                      DataType.Primitive.VARCHAR,
                      call.all().stream().map(each -> call.cast(each, VARIANT)).toList()))
          .kernel(VariantFunctions::fingerprinter);
    }
    casts(in);
  }

  private static Kernel fingerprinter(Expr.Call call, Context context) {
    Fingerprint fingerprint = new Fingerprint();
    return RowKernel.ofBoxed(
        call,
        context,
        true,
        row -> {
          for (int i = 0; i < row.count(); i++) {
            if (row.isNull(i)) {
              fingerprint.addNull();
            } else {
              fingerprint.add(row.data(i), row.start(i));
            }
          }
          return fingerprint.finish();
        });
  }

  private static void texts(ArgumentRow row, ListBuilder out) {
    VariantTexts texts = new VariantTexts((BytesBuilder) out.elements());
    List<String> paths =
        IntStream.range(1, row.count()).mapToObj(i -> row.parsed(i, path -> path)).toList();
    if (paths.isEmpty()) {
      texts.addScalars(row.data(0), root(row));
    } else {
      texts.addAt(paths, row.data(0), row.start(0), row.data(0), root(row));
    }
    out.endList();
  }

  private static void casts(Declarations in) {
    if (in.declares(
        "from_variant",
        "What a cast to a list, struct or map calls. Keys match exactly.",
        "parse_json('[1, 2]')::INTEGER[]")) {
      in.add("VARIANT -> ANY")
          .binds(VariantFunctions::refuse)
          .values(row -> convert(row, false))
          .fails();
    }
    if (in.declares(
        "try_from_variant",
        "The same for `TRY_CAST`.",
        "TRY_CAST(parse_json('[1, \"a\"]') AS INTEGER[])")) {
      in.add("VARIANT -> ANY").binds(VariantFunctions::refuse).values(row -> convert(row, true));
    }
    if (in.declares(
        "variant_fits",
        "What any other cast calls: the result, unless a value did not fit.",
        "parse_json('\"7\"')::INTEGER",
        Property.CHECKS_FIRST)) {
      in.add("ANY, VARIANT -> ANY")
          .binds(VariantFunctions::refuse)
          .seesNulls()
          .kernel(VariantFunctions::check)
          .fails();
    }
  }

  private static Expr refuse(CallArguments call) {
    throw call.invalid("it takes its type from a cast, so write one");
  }

  private static Kernel check(Expr.Call call, Context context) {
    ZoneId zone = context.settings().get(Settings.TIME_ZONE);
    return (arguments, size) -> {
      Vector unfit = arguments[1];
      boolean isNothing = unfit.flat().size() == 1 && unfit.flat().isNull(0);
      for (int row = 0; !isNothing && row < size; row++) {
        if (unfit.get(row) instanceof Bytes value) {
          VariantCasts.convert(value, call.type(), zone, false); // Throws.
        }
      }
      return arguments[0];
    };
  }

  private static @Nullable Object convert(ArgumentRow row, boolean nullOnFailure) {
    return VariantCasts.convert((Bytes) row.value(0), row.resultType(), row.zone(), nullOnFailure);
  }

  private static Kernel parser(Expr.Call call, Context context, boolean nullOnFailure) {
    VariantBuilder variant = new VariantBuilder();
    return RowKernel.<BytesBuilder>writing(
        call,
        context,
        false,
        (row, out) -> {
          variant.clear();
          try (JsonParser parser =
              Json.FACTORY.createParser(row.data(0), row.start(0), row.length(0))) {
            VariantJson.readDocument(parser, variant);
            out.appendVariant(variant);
          } catch (IOException e) {
            if (!nullOnFailure) {
              throw JsonFunctions.notJson(row.text(0), e);
            }
            out.appendNull();
          }
        });
  }

  private static Expr get(CallArguments call, boolean nullOnFailure) {
    VariantPath path = JsonPath.parse(call.constant(1).toString()).inVariant();
    if (path == null) {
      throw call.invalid("the path must have only keys and positions, as in '$.user.roles[0]'");
    }
    DataType type = call.count() > 2 ? TypeText.parse(call.constant(2).toString()) : VARIANT;
    return Functions.cast(Variants.at(call.get(0), path), type, nullOnFailure, call.context());
  }

  private static VariantPath step(Object key) {
    if (key instanceof Bytes name) {
      return new VariantPath(List.of(new VariantPath.Key(name)));
    }
    long position = (Long) key;
    // No array is as long as the index that stands for a position out of range.
    int index =
        position == 0 || position != (int) position
            ? Integer.MAX_VALUE
            : (int) (position > 0 ? position - 1 : position);
    return new VariantPath(List.of(new VariantPath.Index(index)));
  }

  private static int root(ArgumentRow row) {
    return VariantKeys.end(row.data(0), row.start(0));
  }

  private static VariantKind kind(ArgumentRow row) {
    return VariantValues.kind(row.data(0), root(row));
  }
}
