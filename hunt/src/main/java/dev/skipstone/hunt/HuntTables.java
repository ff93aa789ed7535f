package dev.skipstone.hunt;

import dev.skipstone.Internals;
import dev.skipstone.Skipstone;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.engine.plan.TableTransform;
import dev.skipstone.hunt.alert.AlertRows;
import dev.skipstone.hunt.alert.Round;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.spi.Shell;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tables that a command line names: those to hunt in, and the one for alerts. */
final class HuntTables {
  private final Skipstone connection;
  private final List<String> known;

  final List<String> sources;

  /** The location of the table of alerts. */
  final @Nullable String alerts;

  /** Of all tables, those that cannot be opened, with the reason. */
  final Map<String, String> unreadable = new LinkedHashMap<>();

  HuntTables(HuntLine line, Shell shell) {
    this.connection = shell.connection();
    this.known =
        line.has("all-tables") || line.has("alerts")
            ? Plans.map(
                connection.tables(warning -> shell.note("Warning: " + warning)),
                table -> String.join(".", table.path()))
            : List.of();
    this.alerts = line.has("alerts") ? locationOf(line.get("alerts")) : null;
    this.sources = line.has("all-tables") ? all() : distinct(line.tables());
  }

  /** As the catalog spells it, so that alerts know a table by one name. */
  private @Nullable String nameOf(String text) {
    return known.contains(text)
        ? text
        : known.stream().filter(text::equalsIgnoreCase).findFirst().orElse(null);
  }

  private TableTransform.Input open(String nameOrPath) {
    return Internals.tableOf(connection, nameOrPath, Internals.contextOf(connection));
  }

  private String locationOf(String nameOrPath) {
    if (nameOf(nameOrPath) == null) {
      return Storage.of(Internals.contextOf(connection)).normalize(nameOrPath);
    }
    Plan rows = open(nameOrPath).rows();
    while (rows instanceof Plan.Project project) {
      rows = project.input();
    }
    if (rows instanceof Plan.Scan scan) {
      return scan.table().location();
    }
    throw ErrorCode.INVALID_ARGUMENT.error(
        "%s is a view, which cannot take alerts. Give a table's name or folder.", nameOrPath);
  }

  private List<String> distinct(List<String> given) {
    Map<String, String> byLabel = new LinkedHashMap<>();
    for (String text : given) {
      String table = Objects.requireNonNullElse(nameOf(text), text);
      byLabel.putIfAbsent(open(table).label(), table);
      if (alerts != null && reads(table, scanned -> scanned.location().equals(alerts))) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "Cannot write alerts to %s, since the hunt reads that table. Give --alerts a new folder.",
            alerts);
      }
    }
    return List.copyOf(byLabel.values());
  }

  private List<String> all() {
    List<String> names = new ArrayList<>();
    for (String name : known) {
      try {
        // Alerts hold the events that they are about, and would match again.
        if (!reads(
            name,
            table -> AlertRows.areColumnsOf(Plans.map(table.columns(), StoredField::field)))) {
          names.add(name);
        }
      } catch (SkipstoneException e) {
        unreadable.put(name, String.valueOf(e.getMessage()));
      }
    }
    return names;
  }

  private boolean reads(String source, Predicate<Snapshot> test) {
    return Plans.contains(
        open(source).rows(), step -> step instanceof Plan.Scan scan && test.test(scan.table()));
  }

  /** Changes with each commit to a source. Fails if one has no commits to follow. */
  List<String> versions() {
    List<String> versions = new ArrayList<>();
    for (String table : sources) {
      String version = Round.versionOf(open(table).rows());
      if (version == null) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "Cannot follow %s: it is no Delta or Iceberg table, nor a view of one's rows. Land its files with COPY INTO, and follow that table.",
            table);
      }
      versions.add(version);
    }
    return versions;
  }
}
