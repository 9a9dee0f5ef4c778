package io.accio.store.delta;

import io.accio.catalog.SqlFunction;
import io.accio.source.jdbc.ResultSets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Runs the statements of a session that keeps views, and holds their intermediate results. Those
 * lie in temporary tables, which are emptied rather than dropped, so that {@link PreparedPlans}
 * stay valid. The session's owner tells it of the end of each transaction.
 */
public final class StatementRunner implements AutoCloseable {
  /**
   * DuckDB's optimizer has failed on a statement, and the transaction with it. In the next one that
   * statement will run as it is written.
   */
  public static final class StartOver extends SQLException {
    private static final long serialVersionUID = 1L;

    StartOver(SQLException fault) {
      super(fault.getMessage(), fault);
    }
  }

  private final PreparedPlans plans;

  /** The declarations of the columns of each temporary table that is known to be there. */
  private final Map<String, String> temporary = new HashMap<>();

  private final Set<String> filled = new LinkedHashSet<>();

  public StatementRunner(Connection connection) {
    this.plans = new PreparedPlans(connection);
  }

  /** Runs any statement, and tells how many rows it has written. */
  public long once(String sql) throws SQLException {
    return plans.once(sql, Statement::getLargeUpdateCount);
  }

  /** Likewise for one that is to come again, and that neither joins nor seeks among many rows. */
  public long simple(String sql, Object... values) throws SQLException {
    return plans.asWritten(sql, List.of(values), Statement::getLargeUpdateCount);
  }

  /**
   * Call it last before a commit. Rows that come and go in one transaction leave nothing behind.
   */
  public void finish() throws SQLException {
    for (String table : List.copyOf(filled)) {
      empty(table);
    }
    plans.endTransaction();
  }

  /** Call it after a rollback, or a commit that has failed. */
  public void rolledBack() throws SQLException {
    temporary.clear();
    filled.clear();
    plans.endTransaction();
  }

  /** Whether a statement has failed as another transaction seems to be changing its table. */
  public boolean hasMetLockedName() {
    return plans.hasMetLockedName();
  }

  /** Goes on in another session, which has none of the temporary tables. */
  public void moveTo(Connection session) throws SQLException {
    plans.moveTo(session);
    rolledBack();
  }

  /** Frees its prepared statements, and leaves the connection open. */
  @Override
  public void close() throws SQLException {
    plans.close();
  }

  /** Tells how many rows it has written. */
  long run(String sql, OptimizerPolicy policy) throws SQLException {
    return execute(sql, policy, Statement::getLargeUpdateCount);
  }

  /** The one row of a query, with 0 for NULL. */
  List<Long> numbers(String query, OptimizerPolicy policy) throws SQLException {
    return execute(
        query,
        policy,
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

  /**
   * Makes a temporary table hold a query's rows until the commit, and tells how many they are.
   *
   * @param with a WITH clause that may change tables, or nothing
   */
  long keep(String table, String columns, String with, String query, OptimizerPolicy policy)
      throws SQLException {
    if (!columns.equals(temporary.put(table, columns))) {
      once("CREATE OR REPLACE TEMPORARY TABLE %s (%s)".formatted(table, columns));
      filled.remove(table);
    }
    empty(table);
    long rows = run(with + " INSERT INTO " + table + " " + query, policy);
    if (rows > 0) {
      filled.add(table);
    }
    return rows;
  }

  void drop(String table) throws SQLException {
    temporary.remove(table);
    filled.remove(table);
    once("DROP TABLE " + table);
  }

  /** Drops the table of this name, and those whose names go on from it with two underscores. */
  void dropFamily(String name) throws SQLException {
    String query =
        "SELECT table_name FROM duckdb_tables() WHERE schema_name = current_schema()"
            + " AND (temporary OR database_name = current_database())"
            + " AND starts_with(table_name || '__', '%s__')".formatted(name);
    for (String table :
        plans.once(query, done -> ResultSets.read(done.getResultSet(), row -> row.getString(1)))) {
      drop(table);
    }
  }

  private void empty(String table) throws SQLException {
    if (filled.remove(table)) {
      simple("DELETE FROM " + table);
    }
  }

  private <T> T execute(String sql, OptimizerPolicy policy, SqlFunction<Statement, T> reading)
      throws SQLException {
    return policy == OptimizerPolicy.SLIGHT
        ? plans.asWritten(sql, List.of(), reading)
        : plans.optimized(sql, reading);
  }
}
