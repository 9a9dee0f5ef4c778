package io.accio.engine.delta;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs one view's statements, and keeps track of its temporary tables. None is prepared: DuckDB
 * plans a statement that reads a table anew each time, and so from the tables' present sizes.
 */
final class Statements {
  private final Connection connection;
  private final Set<String> temporary = new LinkedHashSet<>();

  Statements(Connection connection) {
    this.connection = connection;
  }

  /** Tells how many rows it has written. */
  long run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return statement.getLargeUpdateCount();
    }
  }

  /** The one row of a query, with 0 for NULL. */
  List<Long> numbers(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      List<Long> numbers = new ArrayList<>();
      for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
        numbers.add(row.getLong(i));
      }
      return numbers;
    }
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
}
