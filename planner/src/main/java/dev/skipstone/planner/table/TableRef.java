package dev.skipstone.planner.table;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.text.Spelling;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.parquet.codec.Codecs;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Names a table without opening it.
 *
 * @param locations one, except for a list of plain files or globs
 * @param options the table function's named arguments, such as {@code version}, as text by
 *     lower-case name; a timestamp is an ISO-8601 instant
 */
public record TableRef(String format, List<String> locations, Map<String, String> options)
    implements Serializable {
  public static TableRef of(String format, String location) {
    return new TableRef(format, List.of(location), Map.of());
  }

  /** The same table at a {@code version} or a {@code timestamp}, in place of any earlier choice. */
  public TableRef asOf(String option, String value) {
    Map<String, String> changed = new HashMap<>(options);
    changed.keySet().removeAll(List.of("version", "timestamp"));
    changed.put(option, value);
    return new TableRef(format, locations, changed);
  }

  /** Fails on an option that the table function does not know. */
  public void requireOptionsAmong(List<String> known, String function) {
    for (String option : options.keySet()) {
      if (!known.contains(option)) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "%s has no option %s.%s Its options are %s.",
            function, option, Spelling.suggest(option, known), String.join(", ", known));
      }
    }
  }

  public Snapshot open(Context context) {
    Codecs.loadAhead(context.threads().tasks());
    return TableFormat.named(format).open(this, context);
  }
}
