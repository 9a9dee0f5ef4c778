package io.accio.engine.delta;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs one view's statements, and keeps track of its temporary tables. */
final class Statements implements AutoCloseable {
  private static final int MOST_REMEMBERED = 200;

  private final Connection connection;
  private final Set<String> temporary = new LinkedHashSet<>();

  /**
   * A statement is prepared once it has come twice. That saves only its parsing: DuckDB plans it
   * anew for each run, and so from the tables' present sizes.
   */
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  private final Set<String> seen = new HashSet<>();

  private interface Reading<T> {
    T from(Statement done) throws SQLException;
  }

  Statements(Connection connection) {
    this.connection = connection;
  }

  /** Tells how many rows it has written. */
  long run(String sql) throws SQLException {
    return execute(sql, Statement::getLargeUpdateCount);
  }

  /** The one row of a query, with 0 for NULL. */
  List<Long> numbers(String query) throws SQLException {
    return execute(
        query,
        done -> {
          try (ResultSet row = done.getResultSet()) {
            row.next();
            List<Long> numbers = new ArrayList<>();
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
              numbers.add(row.getLong(i));
            }
            return numbers;
          }
        });
  }

  /** Makes or replaces a temporary table, and tells how many rows it has. */
  long keep(String table, String query) throws SQLException {
    temporary.add(table);
    return run("CREATE OR REPLACE TEMPORARY TABLE " + table + " AS " + query);
  }

  /** A table that is dropped in the transaction that made it costs nothing to commit. */
  void dropTemporary() throws SQLException {
    for (String table : temporary) {
      run("DROP TABLE IF EXISTS temp." + table);
    }
    temporary.clear();
  }

  /** Drops the table of this name, and those whose names go on from it with two underscores. */
  void dropFamily(String name) throws SQLException {
    List<String> tables = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT table_name FROM duckdb_tables() WHERE schema_name = current_schema()"
                    + " AND (temporary OR database_name = current_database())"
                    + " AND starts_with(table_name || '__', '%s__')".formatted(name))) {
      while (rows.next()) {
        tables.add(rows.getString(1));
      }
    }
    for (String table : tables) {
      run("DROP TABLE " + table);
    }
  }

  @Override
  public void close() throws SQLException {
    for (PreparedStatement statement : prepared.values()) {
      statement.close();
    }
    prepared.clear();
    seen.clear();
  }

  private <T> T execute(String sql, Reading<T> reading) throws SQLException {
    if (seen.size() > MOST_REMEMBERED) {
      close();
    }
    if (seen.add(sql)) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
        return reading.from(statement);
      }
    }
    PreparedStatement statement = prepared.get(sql);
    // The driver closes one that fails.
    if (statement == null || statement.isClosed()) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    statement.execute();
    return reading.from(statement);
  }
}
