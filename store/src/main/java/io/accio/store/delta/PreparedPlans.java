package io.accio.store.delta;

import io.accio.catalog.SqlFunction;
import io.accio.core.RetryReason;
import io.accio.duckdb.DuckDbError;
import io.accio.duckdb.DuckDbFault;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Spares a session the planning of statements that come again and again, which costs more than
 * running them on a few rows.
 *
 * <p>DuckDB plans a prepared statement anew for each run, and so from the tables' present sizes.
 * Only one that was prepared with the optimizer off keeps its plan, and only until any table is
 * made or dropped.
 */
final class PreparedPlans implements AutoCloseable {
  private static final int MOST_REMEMBERED = 2000;

  private Connection connection;
  private final Set<String> seen = new HashSet<>();
  private final Map<String, PreparedStatement> parsed = new HashMap<>();
  private final Map<String, PreparedStatement> planned = new HashMap<>();
  private final Set<String> unoptimizable = new HashSet<>();
  private boolean optimizing = true;
  private boolean outdated;
  private boolean metLockedName;

  PreparedPlans(Connection connection) {
    this.connection = connection;
  }

  /** Runs a statement with the optimizer, unless that has failed on it before. */
  <T> T optimized(String sql, SqlFunction<Statement, T> reading) throws SQLException {
    if (unoptimizable.contains(sql)) {
      return withoutOptimizer(session -> once(sql, reading));
    }
    try {
      return remember(sql) ? once(sql, reading) : run(parsed(sql), List.of(), reading);
    } catch (SQLException e) {
      if (DuckDbError.OPTIMIZER_FAILED.isIn(e)) {
        unoptimizable.add(sql);
        RetryReason.OPTIMIZER_FAILED.log();
        throw new StatementRunner.StartOver(e);
      }
      throw e;
    }
  }

  /** Runs a statement that the optimizer could hardly improve, by the plan that it had before. */
  <T> T asWritten(String sql, List<Object> values, SqlFunction<Statement, T> reading)
      throws SQLException {
    if (outdated) {
      return values.isEmpty() ? optimized(sql, reading) : run(parsed(sql), values, reading);
    }
    PreparedStatement statement = planned.get(sql);
    if (statement == null || statement.isClosed()) {
      remember(sql);
      statement = withoutOptimizer(session -> session.prepareStatement(sql));
      planned.put(sql, statement);
    }
    return run(statement, values, reading);
  }

  /** Runs a statement that is not worth remembering. */
  <T> T once(String sql, SqlFunction<Statement, T> reading) throws SQLException {
    outdated |= sql.startsWith("CREATE") || sql.startsWith("DROP") || sql.startsWith("ALTER");
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return reading.apply(statement);
    } catch (SQLException e) {
      metLockedName |= DuckDbError.NAME_LOCKED.isIn(e);
      throw e;
    }
  }

  boolean hasMetLockedName() {
    return metLockedName;
  }

  /** Goes on in another session. */
  void moveTo(Connection session) throws SQLException {
    close();
    connection = session;
    optimizing = true;
    metLockedName = false;
  }

  void endTransaction() throws SQLException {
    if (outdated) {
      close(planned);
      outdated = false;
    }
    // A transaction that has failed takes no SET.
    if (!optimizing) {
      setOptimizing(true);
    }
  }

  @Override
  public void close() throws SQLException {
    seen.clear();
    close(parsed);
    close(planned);
  }

  /** Tells whether it is new. */
  private boolean remember(String sql) throws SQLException {
    if (seen.size() > MOST_REMEMBERED) {
      close();
    }
    return seen.add(sql);
  }

  @DuckDbFault.Workaround(DuckDbFault.STATEMENT_CLOSED_BY_FAILURE)
  private PreparedStatement parsed(String sql) throws SQLException {
    PreparedStatement statement = parsed.get(sql);

    if (statement == null || statement.isClosed()) {
      statement = connection.prepareStatement(sql);
      parsed.put(sql, statement);
    }
    return statement;
  }

  private <T> T withoutOptimizer(SqlFunction<Connection, T> work) throws SQLException {
    setOptimizing(false);
    T result = work.apply(connection);
    setOptimizing(true);
    return result;
  }

  private void setOptimizing(boolean wanted) throws SQLException {
    once("SET SESSION enable_optimizer = " + wanted, statement -> wanted);
    optimizing = wanted;
  }

  private static <T> T run(
      PreparedStatement statement, List<Object> values, SqlFunction<Statement, T> reading)
      throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
    statement.execute();
    return reading.apply(statement);
  }

  private static void close(Map<String, PreparedStatement> statements) throws SQLException {
    for (PreparedStatement statement : statements.values()) {
      statement.close();
    }
    statements.clear();
  }
}
