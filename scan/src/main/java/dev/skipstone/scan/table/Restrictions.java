package dev.skipstone.scan.table;

import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.planner.expr.ValueSet;
import dev.skipstone.planner.predicate.Predicate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The filter that operators above tighten while a scan runs, such as a top-k's threshold. */
final class Restrictions {
  private record Allowed(ValueSet values, boolean nulls) {}

  private final Map<ColumnPath, Allowed> columns = new LinkedHashMap<>();
  private final Set<Predicate> optional = Collections.newSetFromMap(new IdentityHashMap<>());
  private volatile Predicate current = Predicate.always();

  synchronized void narrow(ColumnPath column, ValueSet values, boolean keepsNulls) {
    Allowed before = columns.get(column);
    Allowed after =
        before == null
            ? new Allowed(values, keepsNulls)
            : new Allowed(before.values().intersect(values), before.nulls() && keepsNulls);
    if (!after.equals(before)) {
      columns.put(column, after);
      List<Predicate> tests = new ArrayList<>();
      columns.forEach(
          (path, allowed) -> tests.add(Predicate.within(path, allowed.values(), allowed.nulls())));
      current = Predicate.and(tests);
    }
  }

  /** Notes a test that joined the scan's own filter, but that an operator above will repeat. */
  synchronized void markOptional(Predicate test) {
    optional.add(test);
  }

  synchronized boolean isOptional(Predicate test) {
    return optional.contains(test);
  }

  /** A new object after each change. */
  Predicate current() {
    return current;
  }
}
