package dev.skipstone.sigma;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.TableTransform;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.sigma.mapping.Mapping;
import dev.skipstone.sigma.plan.RuleSet;
import dev.skipstone.sigma.rule.Rule;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * {@code sigma_scan}, which gives the matches of rules, and {@code sigma_rules}, which takes the
 * same arguments and lists what becomes of each rule.
 */
public final class SigmaFunctions implements TableTransform {
  @Override
  public Set<String> names() {
    return Set.of("sigma_scan", "sigma_rules");
  }

  @Override
  public Plan bind(String name, List<Input> tables, Map<String, Literal> named, Context context) {
    if (tables.size() != 1) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s takes one table. Combine its calls with UNION ALL.", name);
    }
    Input table = tables.get(0);
    HuntOptions options = new HuntOptions(name, named, HuntOptions.OF_RULES, context);
    Plan rows = table.rows();
    List<Rule> documents = options.rules();
    Mapping mapping = options.mappingFor(rows);
    if (mapping == null) {
      throw HuntOptions.unrecognised(table.sql());
    }
    RuleSet rules = options.compile(documents, rows, mapping);
    return name.equals("sigma_rules") ? rules.listing(table.sql()) : rules.matches();
  }
}
