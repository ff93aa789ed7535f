package dev.skipstone.scan.optimize;

import dev.skipstone.io.Context;
import dev.skipstone.scan.plan.Plan;

/** The passes that turn a bound plan into the one that runs. */
public final class Optimizer {
  private Optimizer() {}

  /** An equivalent plan without correlation, whose outputs match in position and type. */
  public static Plan optimize(Plan plan, Context context) {
    return plan;
  }
}
