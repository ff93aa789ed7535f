package dev.skipstone.sql.bind;

import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.SharedQuery;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The views of one query. One that is costly, and that the query names twice, is computed once. */
final class ViewUses {
  private final Binder binder;
  private final @Nullable SqlNode query;
  private final Map<String, Supplier<Plan>> shared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  ViewUses(Binder binder, @Nullable SqlNode query) {
    this.binder = binder;
    this.query = query;
  }

  Relation use(String name, Supplier<Relation> definition) {
    Supplier<Plan> known = shared.get(name);
    if (known != null) {
      return Relation.of(known.get()).as(name, List.of());
    }
    int arbitrary = binder.arbitraryChoices();
    Relation rows = definition.get();
    // Each use of a view draws its own sample.
    if (query == null
        || binder.arbitraryChoices() > arbitrary
        || !CommonTable.isCostly(rows.plan())
        || CommonTable.uses(query, name) < 2) {
      return rows;
    }
    SharedQuery once = new SharedQuery(Plan.freshId(), name, rows.toPlan(), null, false);
    shared.put(name, () -> new Plan.Shared(once, CommonTable.columnsOf(binder, rows)));
    return use(name, definition);
  }
}
