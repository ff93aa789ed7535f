package dev.skipstone;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.engine.plan.TableTransform;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.sql.bind.Binder;
import java.util.List;
import java.util.function.Supplier;

/** Lets the tools work with a connection's settings and runtime. It is no part of the API. */
public final class Internals {
  private Internals() {}

  public static Context contextOf(Skipstone connection) {
    return connection.newContext();
  }

  /** A table, view or file by its name or path, for a statement that a tool plans itself. */
  public static TableTransform.Input tableOf(
      Skipstone connection, String nameOrPath, Context context) {
    return new Binder(connection.session().catalog(), List.of(), context).input(nameOrPath);
  }

  /** Runs a step of such a statement, with each failure as a statement would report it. */
  public static <T> T explained(Supplier<T> step) {
    return Failures.explained(step);
  }

  public static Settings settingsOf(Skipstone connection) {
    return connection.session().settings();
  }
}
