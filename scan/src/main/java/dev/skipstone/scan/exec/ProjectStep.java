package dev.skipstone.scan.exec;

import dev.skipstone.io.Context;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.Vector;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.scan.eval.Evaluator;
import dev.skipstone.scan.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Computes a projection's columns for a batch. */
final class ProjectStep implements UnaryOperator<Batch> {
  private final List<Evaluator> evaluators = new ArrayList<>();

  ProjectStep(Plan.Project project, Context context) {
    List<Expr.Column> inputs = project.input().outputs();
    for (Expr expression : project.expressions().values()) {
      evaluators.add(Evaluator.compile(expression, inputs, context));
    }
  }

  @Override
  public Batch apply(Batch batch) {
    List<Vector> columns = new ArrayList<>(evaluators.size());
    for (Evaluator evaluator : evaluators) {
      columns.add(evaluator.evaluate(batch));
    }
    return new Batch(columns, batch.size());
  }
}
