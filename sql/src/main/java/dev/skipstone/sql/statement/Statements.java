package dev.skipstone.sql.statement;

import dev.skipstone.io.settings.Settings;
import dev.skipstone.sql.parse.SqlStatement;

/**
 * Sends each statement to its handler. A new kind takes a handler in its own file and a line here.
 */
public final class Statements {
  private Statements() {}

  /** A chain rather than a table, so that a handler's classes load only when it is used. */
  public static Outcome run(SqlStatement statement, Request request) {
    if (statement instanceof SqlStatement.Query query) {
      return request.query(query);
    }
    if (statement instanceof SqlStatement.Explain explain) {
      return Explain.run(explain, request);
    }
    if (statement instanceof SqlStatement.Copy copy) {
      return Copy.run(copy, request);
    }
    if (statement instanceof SqlStatement.Assign assign) {
      request.session().assign(assign.name(), assign.value());
      if (assign.name().equalsIgnoreCase(Settings.CACHE_SIZE.name())) {
        CacheStatements.resize(request);
      }
      return Outcome.done();
    }
    if (statement instanceof SqlStatement.CreateView view) {
      return CatalogStatements.createView(view, request);
    }
    if (statement instanceof SqlStatement.CreateTable table) {
      return table.writesFiles()
          ? Writes.createTable(table, request)
          : CatalogStatements.nameTable(table, request);
    }
    if (statement instanceof SqlStatement.Insert insert) {
      return Writes.insert(insert, request);
    }
    if (statement instanceof SqlStatement.CopyInto copy) {
      return CopyInto.run(copy, request);
    }
    if (statement instanceof SqlStatement.Optimize optimize) {
      return Optimize.run(optimize, request);
    }
    if (statement instanceof SqlStatement.Drop drop) {
      return CatalogStatements.drop(drop, request);
    }
    if (statement instanceof SqlStatement.Attach attach) {
      return Attach.run(attach, request);
    }
    if (statement instanceof SqlStatement.Detach detach) {
      request.session().catalog().attachments().detach(detach.name());
      return Outcome.done();
    }
    if (statement instanceof SqlStatement.Show show) {
      return Show.run(show, request);
    }
    if (statement instanceof SqlStatement.Cache cache) {
      return CacheStatements.warm(cache, request);
    }
    if (statement instanceof SqlStatement.ShowCache) {
      return CacheStatements.show(request);
    }
    if (statement instanceof SqlStatement.ClearCache) {
      return CacheStatements.clear(request);
    }
    if (statement instanceof SqlStatement.Describe describe) {
      Outcome paths = DescribePaths.run(describe, request);
      return paths != null ? paths : Show.describe(describe, request);
    }
    if (statement instanceof SqlStatement.Inspect inspect) {
      return switch (inspect.aspect()) {
        case HISTORY, DETAIL -> DescribeTable.run(inspect, request);
        case SKIPPING -> DescribeSkipping.run(inspect, request);
        case INDEXES -> IndexStatements.show(inspect, request);
      };
    }
    if (statement instanceof SqlStatement.CreateIndex create) {
      return IndexStatements.create(create, request);
    }
    if (statement instanceof SqlStatement.DropIndex drop) {
      return IndexStatements.drop(drop, request);
    }
    if (statement instanceof SqlStatement.RefreshIndexes refresh) {
      return IndexStatements.refresh(refresh, request);
    }
    throw new AssertionError(statement); // Java 17 cannot switch over a sealed type.
  }
}
