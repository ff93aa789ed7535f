package dev.skipstone.expr.function.library.nested;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.eval.Evaluator;
import dev.skipstone.expr.eval.LambdaCaptures;
import dev.skipstone.expr.eval.RowFilter;
import dev.skipstone.expr.function.kernel.Boxing;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.expr.function.kernel.Flattener;
import dev.skipstone.expr.function.kernel.Kernel;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a lambda over the elements of all the lists in a batch at once. */
final class LambdaKernels {
  private final LambdaCaptures captures;
  private final Flattener lists;

  /** Whether the lambda uses more than the element. */
  private final boolean needsOwners;

  private final Buffers buffers = new Buffers();

  /** For each row that the lambda is run on, the row of its list. */
  private int[] owners = new int[0];

  private int[] kept = new int[0];
  private int[] keptOffsets = new int[0];

  private int outerRows;

  private LambdaKernels(Expr.Call call) {
    Expr.Lambda lambda = (Expr.Lambda) call.children().get(1);
    captures = new LambdaCaptures(lambda);
    lists = new Flattener(call.children().get(0).type());
    needsOwners = lambda.parameters().size() + lambda.columns().size() > 1;
  }

  private Evaluator compile(Context context) {
    return Evaluator.compile(captures, context, () -> Buffers.mostResultBytes(outerRows, context));
  }

  /** Moves on to the next arguments, and gives their lists. */
  private ListVector load(Vector[] arguments, int size) {
    outerRows = size;
    captures.load(arguments, size);
    return (ListVector) lists.flatten(arguments[0]);
  }

  public static Kernel transform(Expr.Call call, Context context) {
    LambdaKernels self = new LambdaKernels(call);
    Evaluator body = self.compile(context);
    return (arguments, size) -> {
      ListVector lists = self.load(arguments, size);
      return new ListVector(
          lists.offsets(), body.evaluate(self.elements(lists, size)), lists.nulls(), size);
    };
  }

  public static Kernel filter(Expr.Call call, Context context) {
    LambdaKernels self = new LambdaKernels(call);
    RowFilter body = RowFilter.compile(self.captures, context);
    Gather gather = new Gather(((DataType.Repeated) call.type()).element());
    return (arguments, size) -> self.filter(body, gather, arguments, size);
  }

  private Vector filter(RowFilter body, Gather gather, Vector[] arguments, int size) {
    ListVector source = load(arguments, size);
    Batch elements = elements(source, size);
    kept = Buffers.atLeast(kept, elements.size());
    keptOffsets = Buffers.atLeast(keptOffsets, size + 1);
    int count = body.select(elements, kept);
    int passed = 0;
    for (int row = 0; row < size; row++) {
      while (passed < count && kept[passed] < source.offsets()[row + 1]) {
        passed++;
      }
      keptOffsets[row + 1] = passed;
    }
    return new ListVector(
        keptOffsets, gather.rows(source.elements(), kept, count), source.nulls(), size);
  }

  private Batch elements(ListVector source, int size) {
    int[] offsets = source.offsets();
    int count = offsets[size];
    owners = Buffers.atLeast(owners, count);
    long[] positions = buffers.longs(count);
    for (int row = 0; needsOwners && row < size; row++) {
      for (int i = offsets[row]; i < offsets[row + 1]; i++) {
        owners[i] = row;
        positions[i] = i - offsets[row] + 1L;
      }
    }
    return captures.spread(
        List.of(source.elements(), new LongVector(positions, null, count)), owners, count);
  }

  /** Goes position by position, with all the lists that are long enough as one batch. */
  public static Kernel reduce(Expr.Call call, Context context) {
    LambdaKernels self = new LambdaKernels(call);
    Evaluator body = self.compile(context);
    return (arguments, size) -> self.reduce(body, call, arguments, size, context);
  }

  private Vector reduce(
      Evaluator body, Expr.Call call, Vector[] arguments, int size, Context context) {
    ListVector source = load(arguments, size);
    int[] offsets = source.offsets();
    DataType type = call.type();
    boolean hasFirstValue = call.children().size() > 2;
    List<@Nullable Object> results = new ArrayList<>(Collections.nCopies(size, null));
    for (int row = 0; hasFirstValue && row < size; row++) {
      results.set(row, source.isNull(row) ? null : Boxing.get(arguments[1], row, call.function()));
    }
    owners = Arrays.copyOf(Batch.everyRow(size), size);
    int count = size;
    for (int position = 0; count > 0; position++) {
      context.checkCancelled();
      List<@Nullable Object> soFar = new ArrayList<>();
      VectorBuilder next = VectorBuilder.of(type);
      for (int i = 0; i < count; i++) {
        int row = owners[i];
        if (offsets[row] + position < offsets[row + 1]) {
          owners[next.size()] = row;
          soFar.add(results.get(row));
          next.append(source.elements(), offsets[row] + position);
        }
      }
      count = next.size();
      Vector values = next.build();
      if (position > 0 || hasFirstValue) {
        Vector positions =
            DictionaryVector.constant(DataType.Primitive.BIGINT, position + 1L, count);
        values =
            body.evaluate(
                captures.spread(List.of(Vector.of(type, soFar), values, positions), owners, count));
      }
      for (int i = 0; i < count; i++) {
        results.set(owners[i], Boxing.get(values, i, call.function()));
      }
    }
    return Vector.of(type, results);
  }
}
