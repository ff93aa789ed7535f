package dev.skipstone.sql.statement;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.sql.parse.SqlStatement;
import org.jspecify.annotations.Nullable;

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
      return Outcome.done();
    }
    if (statement instanceof SqlStatement.CreateView view) {
      return Naming.createView(view, request);
    }
    if (statement instanceof SqlStatement.CreateTable table
        && table.query() == null
        && table.columns().isEmpty()) {
      return Naming.nameTable(table, request);
    }
    if (statement instanceof SqlStatement.CreateTable table) {
      return Writes.createTable(table, request);
    }
    if (statement instanceof SqlStatement.Insert insert) {
      return Writes.insert(insert, request);
    }
    if (statement instanceof SqlStatement.Optimize optimize) {
      return Optimize.run(optimize, request);
    }
    if (statement instanceof SqlStatement.Drop drop) {
      return Naming.drop(drop, request);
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
    if (statement instanceof SqlStatement.Describe describe) {
      return Show.describe(describe, request);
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
    throw ErrorCode.UNSUPPORTED.error(
        "This Skipstone cannot run %s statements. The SQL page of the manual lists those it can.",
        statement.getClass().getSimpleName());
  }

  /** How many {@code ?} the statement has. */
  public static int parameterCount(SqlStatement statement) {
    SqlStatement.Query query = queryIn(statement);
    return query == null ? 0 : query.parameterCount();
  }

  /** The query that holds the statement's parameters. */
  public static SqlStatement.@Nullable Query queryIn(SqlStatement statement) {
    if (statement instanceof SqlStatement.Query query) {
      return query;
    }
    if (statement instanceof SqlStatement.Explain explain) {
      return explain.query();
    }
    if (statement instanceof SqlStatement.Copy copy) {
      return queryIn(copy.source());
    }
    if (statement instanceof SqlStatement.Describe describe) {
      return describe.query();
    }
    if (statement instanceof SqlStatement.Insert insert) {
      return insert.query();
    }
    return statement instanceof SqlStatement.CreateTable table && table.query() != null
        ? table.query()
        : null;
  }
}
