package dev.skipstone.expr.eval;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.VariantExtractor;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.FieldOf;
import dev.skipstone.expr.Expr.Lambda;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.expr.function.Trait;
import dev.skipstone.expr.function.kernel.Kernel;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns expressions into {@link ExprNode}s and conditions into {@link Selector}s. Each largest part
 * that depends on a single {@link SourceNode} is compiled on its own, to run once per dictionary
 * entry.
 */
final class Compiler {
  private static final Expr NO_SOURCE = new Literal(0L, DataType.Primitive.NULL);
  private static final Expr MANY_SOURCES = new Literal(1L, DataType.Primitive.NULL);
  private final List<? extends Expr> inputs;
  private final Context context;
  private final MemoBudget memos;

  /** Whether this compiles a part that already runs per dictionary entry. */
  private final boolean perEntry;

  /** In a lambda's body, the inputs that are the same for all elements of a row. */
  private List<Expr.Column> captured = List.of();

  private final Map<Expr, SharedResult> shared = new HashMap<>();
  private final IdentityHashMap<Expr, Expr> sources = new IdentityHashMap<>();

  Compiler(List<Expr.Column> inputs, Context context) {
    this(inputs, context, false, new MemoBudget(context));
  }

  Compiler(LambdaCaptures captures, Context context) {
    this(captures.inputs(), context);
    this.captured = captures.columns();
  }

  private Compiler(
      List<? extends Expr> inputs, Context context, boolean perEntry, MemoBudget memos) {
    this.memos = memos;
    this.inputs = inputs;
    this.context = context;
    this.perEntry = perEntry;
  }

  /** Computes once what occurs several times, provided that every row needs it anyway. */
  void shareRepeatsOf(List<Expr> expressions) {
    for (Expr repeat : CommonSubexpressions.in(expressions)) {
      shared.put(repeat, new SharedResult(repeat));
    }
  }

  Context context() {
    return context;
  }

  MemoBudget memos() {
    return memos;
  }

  void forgetSharedResults() {
    for (SharedResult result : shared.values()) {
      result.vector = null;
    }
  }

  ExprNode node(Expr expression) {
    return isSource(expression)
        ? new SourceNode(whole(expression), expression.type())
        : computed(expression);
  }

  /**
   * Selects the rows at which the condition is {@code wanted}, and so never those where it is null.
   */
  Selector selector(Expr condition, boolean wanted) {
    Expr source = soleSource(condition);
    if (source != null) {
      return new EntrySelector(
          whole(source),
          over(source).selector(condition, wanted),
          Functions.canFail(condition),
          memos);
    }
    if (isSource(condition) || isPerOuterRow(condition)) {
      return Logic.whereEquals(node(condition), wanted);
    }
    ConstantMatch match = ConstantMatch.of(condition, this);
    if (match != null) {
      return match.selector(wanted);
    }
    if (condition instanceof Call call && call.is(Call.NOT)) {
      return selector(call.children().get(0), !wanted);
    }
    if (condition instanceof Call call && SpecialForm.CONNECTIVE.appliesTo(call)) {
      Call halved = SearchTree.halve(call);
      List<Selector> operands = new ArrayList<>();
      for (Expr operand : ConstantMatch.groupOperands(halved)) {
        operands.add(selector(operand, wanted));
      }
      return halved.is(Call.AND) == wanted ? Logic.all(operands) : Logic.any(operands);
    }
    return Logic.whereEquals(node(condition), wanted);
  }

  private ExprNode computed(Expr expression) {
    if (expression instanceof Literal literal) {
      FlatVector value = vectorOf(literal);
      return (batch, rows, count) -> DictionaryVector.repeat(value, count);
    }
    Expr source = sourceOfOperands(expression);
    if (!perEntry && source != NO_SOURCE && source != MANY_SOURCES) {
      return new EntryNode(whole(source), over(source).node(expression), expression, memos);
    }
    if (source == MANY_SOURCES && isPerOuterRow(expression)) {
      ExprNode outer = new Compiler(captured, context, false, memos).node(expression);
      return new EntryNode(
          LambdaCaptures::together,
          (batch, rows, count) ->
              outer.evaluate(LambdaCaptures.apart(batch.column(0)), rows, count),
          expression,
          memos);
    }
    if (expression instanceof FieldOf field) {
      ExprNode structs = node(field.struct());
      FieldReader reader = new FieldReader(field);
      return (batch, rows, count) -> reader.read(structs.evaluate(batch, rows, count));
    }
    if (expression instanceof Expr.ViewOf part) {
      return view(part.whole(), part.view());
    }
    ConstantMatch match = ConstantMatch.of(expression, this);
    if (match != null) {
      return match;
    }

    Call call = (Call) expression;
    SpecialForm form = Trait.of(call.function(), SpecialForm.class);
    if (form == null) {
      return kernelCall(call);
    }
    return switch (form) {
      case CONNECTIVE -> {
        Call halved = SearchTree.halve(call);
        yield Logic.connective(nodes(ConstantMatch.groupOperands(halved)), halved.is(Call.OR));
      }
      case CASE -> Branches.ofCase(call, this);
      case COALESCE -> Branches.ofCoalesce(nodes(call.children()), call.type());
      case TRY -> Branches.ofTry(node(call.children().get(0)), call.type());
      case CONDITION_LIST -> new ConditionList(call, this);
    };
  }

  private static FlatVector vectorOf(Literal literal) {
    List<@Nullable Object> row = Collections.singletonList(literal.value());
    return literal.value() instanceof List<?> items && items.size() > LongLists.LEAST_SIZE
        ? LongLists.VECTORS.get(literal, key -> Vector.of(literal.type(), row))
        : Vector.of(literal.type(), row);
  }

  /** A scan may compile one constant for each column, row group and thread. */
  private static final class LongLists {
    static final int LEAST_SIZE = 256;
    static final Cache<Literal, FlatVector> VECTORS =
        Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();
  }

  /** Follows a chain of steps at once, without a copy of each value on the way. */
  private ExprNode view(Expr variant, VariantView view) {
    if (variant instanceof Expr.ViewOf step
        && step.view().mode() == VariantView.Mode.VALUE
        && !isSource(step)) {
      return view(step.whole(), view.at(step.view().path().then(view.path())));
    }
    ExprNode variants = node(variant);
    VariantExtractor extractor = new VariantExtractor(view);
    return (batch, rows, count) -> {
      Vector values = variants.evaluate(batch, rows, count);
      extractor.out().clear();
      for (int row = 0; row < count; row++) {
        extractor.add(values, row);
      }
      return extractor.out().build();
    };
  }

  private boolean isPerOuterRow(Expr expression) {
    return !captured.isEmpty()
        && captured.containsAll(expression.columns())
        && !Functions.isVolatile(expression);
  }

  private ExprNode kernelCall(Call call) {
    List<Expr> operands = new ArrayList<>();
    List<Expr> outer = new ArrayList<>();
    for (Expr child : call.children()) {
      if (child instanceof Lambda) {
        outer.addAll(child.columns());
      } else {
        operands.add(child);
      }
    }
    operands.addAll(outer);
    List<ExprNode> nodes = nodes(operands);
    Kernel kernel = Functions.kernel(call, context);
    Vector[] arguments = new Vector[nodes.size()];
    return (batch, rows, count) -> {
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = nodes.get(i).evaluate(batch, rows, count);
      }
      return kernel.apply(arguments, count);
    };
  }

  private List<ExprNode> nodes(List<Expr> expressions) {
    List<ExprNode> nodes = new ArrayList<>();
    for (Expr expression : expressions) {
      nodes.add(node(expression));
    }
    return nodes;
  }

  private Compiler over(Expr source) {
    return new Compiler(List.of(source), context, true, memos);
  }

  private boolean isSource(Expr expression) {
    return expression instanceof Expr.Column
        || (perEntry
            ? expression.equals(inputs.get(0))
            : !shared.isEmpty() && shared.containsKey(expression))
        || (expression instanceof FieldOf field && isSource(field.struct()));
  }

  private Function<Batch, Vector> whole(Expr source) {
    int position = inputs.indexOf(source);
    if (position >= 0) {
      return batch -> batch.column(position);
    }
    SharedResult result = shared.get(source);
    if (result != null) {
      return result;
    }
    if (source instanceof FieldOf field) {
      return whole(field.struct()).andThen(new FieldReader(field)::read);
    }
    throw ErrorCode.INTERNAL.error(
        "%s is not among the inputs %s. Please report this query.", source, inputs);
  }

  private @Nullable Expr soleSource(Expr expression) {
    Expr source = perEntry ? NO_SOURCE : sourceOf(expression);
    return source == NO_SOURCE || source == MANY_SOURCES ? null : source;
  }

  private Expr sourceOf(Expr expression) {
    return isSource(expression) ? expression : sourceOfOperands(expression);
  }

  private Expr sourceOfOperands(Expr expression) {
    if (perEntry || expression instanceof Literal) {
      return NO_SOURCE;
    }
    if (expression instanceof Lambda) {
      return expression.columns().isEmpty() && !Functions.isVolatile(expression)
          ? NO_SOURCE
          : MANY_SOURCES;
    }
    Expr found = sources.get(expression);
    if (found == null) {
      found =
          expression instanceof Call call && Functions.variesItself(call)
              ? MANY_SOURCES
              : NO_SOURCE;
      for (Expr child : expression.children()) {
        Expr source = sourceOf(child);
        found =
            found == NO_SOURCE
                ? source
                : source == NO_SOURCE || source.equals(found) ? found : MANY_SOURCES;
      }
      sources.put(expression, found);
    }
    return found;
  }

  /** A repeated expression's value for the current batch. */
  private final class SharedResult implements Function<Batch, Vector> {
    private final Expr expression;
    private @Nullable ExprNode node;
    private @Nullable Vector vector;

    SharedResult(Expr expression) {
      this.expression = expression;
    }

    @Override
    public Vector apply(Batch batch) {
      node = node == null ? computed(expression) : node;
      vector = vector == null ? node.evaluateAll(batch) : vector;
      return vector;
    }
  }
}
