package dev.skipstone.expr.function.library.nested;

import static dev.skipstone.expr.function.library.nested.ListFunctions.element;
import static dev.skipstone.io.type.DataType.Primitive.BOOLEAN;

import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Lambda;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Coercion;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.ListOf;
import java.util.List;

/** Functions that run a lambda over the elements of a list. */
public final class LambdaFunctions {

  private LambdaFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "list_transform transform array_transform list_apply array_apply apply",
        "The lambda's result for each element. A second parameter is the position.",
        "list_transform([1, 2], lambda x: x * 10)",
        Lineage.TRANSFORMED)) {
      in.add("LIST, LAMBDA -> LIST")
          .returns(call -> new ListOf(call.type(1)))
          .kernel(LambdaKernels::transform);
    }
    if (in.declares(
        "list_filter filter array_filter",
        "The elements for which the lambda is true.",
        "list_filter([1, 2, 3], lambda x: x > 1)",
        Lineage.FILTERED)) {
      in.add("T[], LAMBDA -> T[]")
          .binds(call -> call.bound(call.type(0), call.get(0), returning(call, BOOLEAN)))
          .kernel(LambdaKernels::filter);
    }
    if (in.declares(
        "list_reduce reduce array_reduce",
        "Combines the elements from the left, perhaps from a first value on. NULL for an empty list.",
        "list_reduce([1, 2, 3], lambda sum, x: sum + x)")) {
      in.add("T[], LAMBDA -> T")
          .binds(
              call ->
                  call.bound(
                      element(call.type(0)), call.get(0), returning(call, element(call.type(0)))))
          .kernel(LambdaKernels::reduce);
      in.add("LIST, LAMBDA, ANY -> T")
          .binds(LambdaFunctions::bindReduceFrom)
          .kernel(LambdaKernels::reduce);
    }
    if (in.declares(
        "any_match exists",
        "Whether the lambda is true for some element.",
        "any_match([1, 2], x -> x > 1)")) {
      in.add("LIST, LAMBDA -> BOOLEAN")
          .binds(
              call ->
                  call.call(
                      "list_contains",
                      call.call("list_transform", call.get(0), returning(call, BOOLEAN)),
                      Expr.Literal.TRUE));
    }
    if (in.declares(
        "all_match forall",
        "Whether the lambda is true for every element.",
        "all_match([1, 2], x -> x > 1)")) {
      in.add("LIST, LAMBDA -> BOOLEAN")
          .binds(
              call ->
                  call.call(
                      Call.EQUAL,
                      call.call("length", call.call("list_filter", call.all())),
                      call.call("length", call.get(0))));
    }
    if (in.declares(
        "none_match",
        "Whether the lambda is true for no element.",
        "none_match([1, 2], x -> x > 2)")) {
      in.add("LIST, LAMBDA -> BOOLEAN")
          .binds(call -> call.call(Call.NOT, call.call("any_match", call.all())));
    }
  }

  private static Lambda returning(CallArguments call, DataType type) {
    Lambda lambda = (Lambda) call.get(1);
    return new Lambda(lambda.parameters(), call.cast(lambda.body(), type));
  }

  private static Expr bindReduceFrom(CallArguments call) {
    DataType type = ((Lambda) call.get(1)).parameters().get(0).type();
    Expr list = call.cast(call.get(0), new ListOf(type));
    if (!Coercion.commonType(List.of(new Expr.Literal(null, type), call.get(2))).equals(type)) {
      throw call.invalid("cast the list to the type of the first value");
    }
    return call.bound(type, list, returning(call, type), call.cast(call.get(2), type));
  }
}
