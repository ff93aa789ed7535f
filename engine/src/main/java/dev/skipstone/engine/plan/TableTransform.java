package dev.skipstone.engine.plan;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.expr.Expr;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A function in FROM that works on a table, found with {@link java.util.ServiceLoader}. Its one
 * positional argument is the name of a table, view or WITH query, or a path, or a list of those.
 */
public interface TableTransform {
  /** In lower case. */
  Set<String> names();

  /**
   * The function's rows.
   *
   * @param named the other arguments, by lower-case name
   */
  Plan bind(String name, List<Input> tables, Map<String, Expr.Literal> named, Context context);

  /** A table that the function was given. */
  interface Input {
    /** Its name as it was written, or its path in full. */
    String label();

    /** How SQL names it after FROM. */
    String sql();

    /** The same rows at each call, under new columns. */
    Plan rows();
  }
}
