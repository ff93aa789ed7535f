package dev.skipstone.sigma.detect;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.engine.Execution;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.type.DataType;
import dev.skipstone.sigma.mapping.Mapping;
import dev.skipstone.sigma.yaml.RuleException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the mapping for a table by the signatures that its first events meet. */
public final class Recognition {
  private Recognition() {}

  /** Null if no built-in mapping fits. */
  public static @Nullable Mapping of(Plan table, Context context) {
    EventTable events = new EventTable(table, Mapping.builtIn("none"), null, null, context);
    if (events.hasColumn("class_uid")) {
      return Mapping.builtIn(Mapping.OCSF);
    }
    Map<String, Expr> signatures = new LinkedHashMap<>();
    for (String name : Mapping.RECOGNISED) {
      Expr signature = signatureOf(Mapping.builtIn(name), events);
      if (!signature.equals(Expr.Literal.FALSE)) {
        signatures.put(name, signature);
      }
    }
    Set<Expr> met = Occurrences.inFirst(signatures.values(), events, context);
    // Nothing matches in an empty table, whichever mapping its columns allow.
    if (!met.isEmpty() || !isEmpty(table, context)) {
      signatures.values().retainAll(met);
    }
    context.restartProgress();
    return Mapping.recognised(List.copyOf(signatures.keySet()));
  }

  private static Expr signatureOf(Mapping mapping, EventTable events) {
    try {
      return Detections.compile(mapping.signature(), Fields.of(events, mapping.fields()));
    } catch (RuleException ofAnotherShape) {
      return Expr.Literal.FALSE;
    }
  }

  private static boolean isEmpty(Plan table, Context context) {
    Expr.Column one = Expr.Column.fresh("one", DataType.Primitive.BIGINT);
    return Execution.firstRow(
            new Plan.Project(new Plan.Limit(table, 0, 1), Map.of(one, SigmaExprs.number(1))),
            context)
        == null;
  }
}
