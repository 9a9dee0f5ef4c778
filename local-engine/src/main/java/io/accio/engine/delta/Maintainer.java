package io.accio.engine.delta;

import io.accio.algebra.Leaf;
import io.accio.algebra.Rel;
import io.accio.core.bind.BoundQuery;
import io.accio.dialect.duckdb.DuckDbSyntax;
import io.accio.sql.SqlWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Function;

/**
 * Keeps one view's tables current. It works inside the caller's transaction, which it neither
 * begins nor ends, and may be used again after that has been rolled back.
 */
public final class Maintainer implements AutoCloseable {
  private final Connection connection;
  private final Tables tables;
  private final String query;

  Maintainer(Connection connection, String name, BoundQuery bound) {
    this.connection = connection;
    this.tables =
        new Tables(name, name + "__changes", Leaf.Named.numbered(Rel.width(bound.root())));
    this.query =
        new SqlWriter(DuckDbSyntax.local())
            .write(bound.root(), bound.shared(), tables.columns())
            .sql();
  }

  /** The view's own tables. That of its changes is temporary, and has each row at most once. */
  public Tables tables() {
    return tables;
  }

  /** Makes and fills the tables of a new view, and tells how many rows it has. */
  public long create() throws SQLException {
    run("CREATE TABLE %s AS FROM (%s) LIMIT 0", tables.rows(), query);
    return run("INSERT INTO %s %s", tables.rows(), query);
  }

  /** Follows the inputs' changes, and tells how many rows the table of its own changes has. */
  public long apply(Function<ViewInput, Size> sizes) throws SQLException {
    return rebuild();
  }

  /** Likewise, from the inputs' rows alone: it trusts nothing of its state but the view's rows. */
  public long rebuild() throws SQLException {
    String columns = String.join(", ", List.copyOf(tables.columns()));
    run(
        "CREATE TEMPORARY TABLE IF NOT EXISTS %s AS SELECT %s, 1::BIGINT AS %s FROM %s LIMIT 0",
        tables.changes(), columns, Tables.WEIGHT, tables.rows());
    run("INSERT INTO %s SELECT %s, -1 FROM %s", tables.changes(), columns, tables.rows());
    run("DELETE FROM %s", tables.rows());
    run("INSERT INTO %s %s", tables.rows(), query);
    run(
        "CREATE OR REPLACE TEMPORARY TABLE %1$s__next AS SELECT %3$s, sum(%4$s)::BIGINT AS w"
            + " FROM (FROM %2$s UNION ALL SELECT *, 1 FROM %1$s) GROUP BY %3$s HAVING w <> 0",
        tables.rows(), tables.changes(), columns, Tables.WEIGHT);
    clear();
    return run("INSERT INTO %s FROM %s__next", tables.changes(), tables.rows());
  }

  /** Empties the table of changes. Call it once that has been read, and before the commit. */
  public void clear() throws SQLException {
    run(
        "CREATE TEMPORARY TABLE IF NOT EXISTS %s AS SELECT *, 1::BIGINT AS %s FROM %s LIMIT 0",
        tables.changes(), Tables.WEIGHT, tables.rows());
    run("DELETE FROM %s", tables.changes());
  }

  /** Drops every table of the view that was given this name. */
  public static void drop(Connection connection, String name) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String suffix : List.of("", "__changes", "__next")) {
        statement.execute("DROP TABLE IF EXISTS " + name + suffix);
      }
    }
  }

  /** Frees its prepared statements, and leaves the connection open. */
  @Override
  public void close() throws SQLException {}

  private long run(String format, Object... arguments) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(format.formatted(arguments));
      return statement.getLargeUpdateCount();
    }
  }
}
