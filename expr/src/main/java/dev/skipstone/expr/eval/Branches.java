package dev.skipstone.expr.eval;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.RowFlags;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** CASE, COALESCE and TRY, which evaluate a branch only for the rows that take it. */
abstract class Branches implements ExprNode {
  final BranchMerger merger;
  int[] rest = new int[0];
  int[] taken = new int[0];

  final RowFlags flags = new RowFlags();

  private Branches(DataType type) {
    merger = new BranchMerger(type);
  }

  static ExprNode ofCase(Call call, Compiler compiler) {
    List<Selector> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (int i = 0; i < call.children().size(); i++) {
      Expr child = call.children().get(i);
      if (i % 2 == 0 && i + 1 < call.children().size()) {
        conditions.add(compiler.selector(child, true));
      } else {
        results.add(child);
      }
    }
    if (results.stream().allMatch(Literal.class::isInstance)) {
      return ofLabels(
          conditions,
          Vector.of(
              call.type(), results.stream().map(result -> ((Literal) result).value()).toList()));
    }
    List<ExprNode> branches = results.stream().map(compiler::node).toList();
    return new Branches(call.type()) {
      @Override
      public Vector evaluate(Batch batch, int[] rows, int count) {
        start(batch, rows, count);
        int left = count;
        for (int i = 0; i < branches.size() && left > 0; i++) {
          boolean isElse = i == conditions.size();
          int found = isElse ? left : conditions.get(i).select(batch, rest, left, taken);
          if (found == count) {
            return branches.get(i).evaluate(batch, rows, count);
          }
          if (found > 0) {
            int[] own = isElse ? rest : taken;
            merger.put(branches.get(i).evaluate(batch, own, found), own, found);
            left = isElse ? 0 : flags.subtract(rest, left, taken, found, rest);
          }
        }
        return merger.finish(rows, count);
      }
    };
  }

  /** A CASE whose results are all constant gives them as a dictionary, and copies nothing. */
  private static ExprNode ofLabels(List<Selector> conditions, FlatVector labels) {
    return new Branches(DataType.Primitive.NULL) {
      private int[] ids = new int[0];

      @Override
      public Vector evaluate(Batch batch, int[] rows, int count) {
        start(batch, rows, count);
        ids = Buffers.atLeast(ids, batch.size());
        int left = count;
        label(rows, count, conditions.size(), ids);
        for (int label = 0; label < conditions.size() && left > 0; label++) {
          int found = conditions.get(label).select(batch, rest, left, taken);
          label(taken, found, label, ids);
          left = label + 1 < conditions.size() ? flags.subtract(rest, left, taken, found, rest) : 0;
        }
        if (count < batch.size()) {
          Gather.pick(ids, rows, count, ids);
        }
        return new DictionaryVector(ids, labels, count);
      }
    };
  }

  private static void label(int[] rows, int count, int label, int[] ids) {
    for (int i = 0; i < count; i++) {
      ids[rows[i]] = label;
    }
  }

  static ExprNode ofCoalesce(List<ExprNode> operands, DataType type) {
    return new Branches(type) {
      @Override
      public Vector evaluate(Batch batch, int[] rows, int count) {
        start(batch, rows, count);
        int left = count;
        for (int operand = 0; operand < operands.size() && left > 0; operand++) {
          Vector values = operands.get(operand).evaluate(batch, rest, left);
          if (left == count && !values.mayHaveNulls()) {
            return values;
          }
          merger.put(values, rest, left);
          flags.fill(left, true);
          flags.clearNulls(values, left);
          flags.invert(left);
          left = flags.keep(rest, left, rest);
        }
        return merger.finish(rows, count);
      }
    };
  }

  static ExprNode ofTry(ExprNode operand, DataType type) {
    Vector nothing = DictionaryVector.constant(type, null, 1);
    return new Branches(type) {
      @Override
      public Vector evaluate(Batch batch, int[] rows, int count) {
        Vector all = attempt(batch, rows, count);
        if (all != null) {
          return all;
        }
        start(batch, rows, count);
        for (int i = 0; i < count; i++) {
          taken[0] = rows[i];
          merger.put(Objects.requireNonNullElse(attempt(batch, taken, 1), nothing), taken, 1);
        }
        return merger.finish(rows, count);
      }

      private @Nullable Vector attempt(Batch batch, int[] rows, int count) {
        try {
          return operand.evaluate(batch, rows, count);
        } catch (SkipstoneException e) {
          if (e.code() == ErrorCode.OVERFLOW
              || e.code() == ErrorCode.INVALID_VALUE
              || e.code() == ErrorCode.INVALID_ARGUMENT) {
            return null;
          }
          throw e;
        }
      }
    };
  }

  final void start(Batch batch, int[] rows, int count) {
    merger.start(batch, count);
    rest = Buffers.atLeast(rest, count);
    taken = Buffers.atLeast(taken, count);
    System.arraycopy(rows, 0, rest, 0, count);
  }
}
