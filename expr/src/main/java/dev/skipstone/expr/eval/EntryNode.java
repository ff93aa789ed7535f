package dev.skipstone.expr.eval;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Computes an expression of one source, and if that has a dictionary, once for each entry in use.
 */
final class EntryNode implements ExprNode {
  private final Function<Batch, Vector> source;
  private final ExprNode body;
  private final DataType type;
  private final boolean canFail;

  /** Whether computing a row costs less than looking it up in a large dictionary. */
  private final boolean isCheap;

  private final EntryStates entries;
  private final MemoBudget.Claim claim;
  private @Nullable VectorBuilder results;
  private @Nullable FlatVector built;

  /** Whether every entry was computed at once, so that results lie at their entries' positions. */
  private boolean complete;

  private int[] ids = new int[0];

  /** The body takes a batch whose only column is the source. */
  EntryNode(Function<Batch, Vector> source, ExprNode body, Expr expression, MemoBudget memos) {
    this.entries = new EntryStates(memos);
    this.claim = memos.claim();
    this.source = source;
    this.body = body;
    this.type = expression.type();
    this.canFail = Functions.canFail(expression);
    this.isCheap = isCheap(expression);
  }

  private static boolean isCheap(Expr expression) {
    DataType type = expression.type();
    if (!type.isNumeric() || type.layout() == Layout.OBJECT) {
      return false;
    }
    return !(expression instanceof Expr.Call call)
        || ((Property.ARITHMETIC.appliesTo(call)
                || (call.is(Expr.Call.CAST)
                    && call.children().get(0).type().layout() == Layout.LONG))
            && call.children().stream().allMatch(EntryNode::isCheap));
  }

  @Override
  public Vector evaluate(Batch batch, int[] rows, int count) {
    Vector input = source.apply(batch);
    if (input instanceof DictionaryVector encoded && count > 0) {
      try {
        Vector result = perEntry(encoded, rows, count);
        if (result != null) {
          return result;
        }
      } catch (SkipstoneException e) {
        entries.forget();
        throw e;
      }
    }
    return body.evaluate(new Batch(List.of(input), batch.size()), rows, count);
  }

  /** False if some entry fails, which is an error only if a row turns out to use it. */
  private boolean computeAll(Batch dictionary, VectorBuilder into) {
    try {
      into.appendAll(body.evaluateAll(dictionary));
      return true;
    } catch (SkipstoneException e) {
      into.clear();
      return false;
    }
  }

  private @Nullable Vector perEntry(DictionaryVector encoded, int[] rows, int count) {
    Batch dictionary = new Batch(List.of(encoded.flat()), encoded.flat().size());
    if (results == null || (!complete && !claim.allows(results.retainedBytes()))) {
      entries.forget();
      results = VectorBuilder.of(type);
    }
    results.limitTo(
        count > 1 ? results.retainedBytes() + Buffers.MOST_RESULT_BYTES : Long.MAX_VALUE,
        "the results of an expression");
    if (entries.switchTo(encoded.flat(), count)) {
      results.clear();
      built = null;
      complete =
          dictionary.size() <= (canFail ? count / 8 : count) && computeAll(dictionary, results);
    }
    if (!complete && (isCheap || !entries.isTracking())) {
      return null;
    }
    int[] sourceIds = encoded.ids();
    ids = Buffers.atLeast(ids, count);
    if (complete && count < encoded.size()) {
      Gather.pick(sourceIds, rows, count, ids);
    } else if (!complete && (entries.expectsUnknown() || !lookUp(sourceIds, rows, count))) {
      int found = entries.findUnknown(sourceIds, rows, count);
      if (found > 0) {
        numberFrom(results.size(), found);
        results.appendAll(body.evaluate(dictionary, entries.unknown, found));
        built = null;
      }
      lookUp(sourceIds, rows, count);
    }
    // Returning the same dictionary lets the next operator keep what it computed for each entry.
    built = built == null ? results.build() : built;
    return new DictionaryVector(
        complete && count == encoded.size() ? sourceIds : ids, built, count);
  }

  private void numberFrom(int first, int found) {
    for (int i = 0; i < found; i++) {
      entries.states[entries.unknown[i]] = first + i;
    }
  }

  /** Finds each row's result, and returns whether all have one. */
  private boolean lookUp(int[] sourceIds, int[] rows, int count) {
    int[] states = entries.states;
    int[] found = ids;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      int state = states[sourceIds[rows[i]]];
      found[i] = state;
      signs |= state;
    }
    return signs >= 0;
  }
}
