package dev.skipstone.planner.delta.write;

import com.fasterxml.jackson.databind.JsonNode;
import dev.skipstone.planner.commit.Operation.Effect;
import dev.skipstone.planner.table.FilePaths;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A commit that holds the version which a transaction wanted. */
record Rival(long version, List<JsonNode> actions) {
  JsonNode info() {
    return actions.stream()
        .filter(action -> action.has("commitInfo"))
        .findFirst()
        .orElseGet(LogJson::object)
        .path("commitInfo");
  }

  /**
   * Why a transaction cannot follow this commit, or null if it can.
   *
   * @param removed the {@link #fileName} of each file that the transaction removes
   */
  @Nullable String conflictWith(Effect effect, Set<String> removed) {
    for (JsonNode action : actions) {
      if (action.has("metaData") || action.has("protocol")) {
        return version == 0 ? "created the table" : "changed its schema, properties or protocol";
      }
      // A file that is added again, with a new deletion vector, is also removed.
      if (action.has("remove") && removed.contains(fileName(action.path("remove")))) {
        return "changed or removed "
            + action.path("remove").path("path").asText()
            + ", which this statement replaces";
      }
      JsonNode file = action.has("add") ? action.path("add") : action.path("remove");
      // As in Spark, a blind append counts as having come after the statement that missed it.
      if (effect == Effect.DERIVED_APPEND
          && file.path("dataChange").asBoolean()
          && !info().path("isBlindAppend").asBoolean()) {
        return "changed the rows that this statement read";
      }
      if (effect == Effect.OVERWRITE && action.has("add")) {
        return "added rows that this statement would overwrite unseen";
      }
    }
    return null;
  }

  /** The same for every spelling of a file's path. Two files that share it only cost a retry. */
  static String fileName(JsonNode action) {
    String path = action.path("path").asText();
    return FilePaths.decode(path.substring(path.lastIndexOf('/') + 1));
  }
}
