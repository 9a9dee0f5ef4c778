package io.accio.jdbc.internal;

import static java.util.Objects.requireNonNull;

import io.accio.engine.QueryResult;
import io.accio.transfer.Cancellation;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one query at a time. Other threads may cancel or close it. */
class AccioStatement extends JdbcObject<Statement> {
  private final AccioConnection connection;
  private volatile Cancellation cancellation = new Cancellation();
  private volatile @Nullable AccioResultSet results;
  private volatile boolean closed;
  private boolean closeOnCompletion;
  private long maxRows;
  private Duration timeout = Duration.ZERO;
  private int fetchSize;

  AccioStatement(Class<? extends Statement> type, AccioConnection connection) {
    super(type);
    this.connection = connection;
  }

  final AccioConnection connection() {
    return connection;
  }

  final ResultSet run(String sql, List<@Nullable Object> parameters) throws SQLException {
    discardResults();
    Cancellation current = new Cancellation();
    cancellation = current;
    Deadline deadline = connection.deadline(timeout, current);
    QueryResult result;
    try {
      result = deadline.await(() -> connection.query(sql, parameters, current));
    } catch (RuntimeException e) {
      deadline.close();
      throw e;
    }
    Execution execution = new Execution(result, current, deadline, maxRows);
    AccioResultSet opened =
        new AccioResultSet(
            api(), ResultColumn.of(result.columns()), execution, () -> finished(execution));
    results = opened;
    // A close on another thread may have come too early to see these results.
    if (closed) {
      discardResults();
      throw closedFailure();
    }
    return opened.api();
  }

  private void finished(Execution execution) {
    execution.close();
    if (closeOnCompletion && results != null) {
      close();
    }
  }

  private void discardResults() {
    AccioResultSet open = results;
    results = null;
    if (open != null) {
      open.close();
    }
  }

  @Override
  final boolean closed() {
    return closed;
  }

  @Override
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    return switch (method.getName()) {
      case "execute" -> {
        executeQuery((String) requireNonNull(arguments[0]));
        yield true;
      }
      case "getMoreResults" -> {
        discardResults();
        yield false;
      }
      case "executeUpdate", "executeLargeUpdate", "addBatch", "executeBatch", "executeLargeBatch" ->
          throw Failures.unsupported("updates: it only reads. Use executeQuery");
      case "getUpdateCount" -> -1;
      case "getLargeUpdateCount" -> -1L;
      case "getMaxFieldSize" -> 0;
      case "isPoolable" -> false;
      case "getFetchDirection" -> ResultSet.FETCH_FORWARD;
      case "getResultSetType" -> ResultSet.TYPE_FORWARD_ONLY;
      case "getResultSetConcurrency" -> ResultSet.CONCUR_READ_ONLY;
      case "getResultSetHoldability" -> ResultSet.HOLD_CURSORS_OVER_COMMIT;
      case "getWarnings", "clearWarnings", "clearBatch" -> null;
      case "setFetchDirection", "setPoolable", "setEscapeProcessing", "setCursorName" -> null;
      default -> super.otherwise(method, arguments);
    };
  }

  public ResultSet executeQuery(String sql) throws SQLException {
    return run(sql, List.of());
  }

  public @Nullable ResultSet getResultSet() {
    AccioResultSet open = results;
    return open == null ? null : open.api();
  }

  public Connection getConnection() {
    return connection.api();
  }

  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  public void setLargeMaxRows(long rows) throws SQLException {
    maxRows = Failures.notNegative("row limit", rows);
  }

  public int getMaxRows() {
    return (int) Math.min(maxRows, Integer.MAX_VALUE);
  }

  public long getLargeMaxRows() {
    return maxRows;
  }

  public void setMaxFieldSize(int bytes) throws SQLException {
    if (bytes != 0) {
      throw Failures.unsupported("cutting values to a field size");
    }
  }

  public void setQueryTimeout(int seconds) throws SQLException {
    timeout = Duration.ofSeconds(Failures.notNegative("timeout", seconds));
  }

  public int getQueryTimeout() {
    return (int) timeout.toSeconds();
  }

  /** Only remembered: results always stream. */
  public void setFetchSize(int rows) throws SQLException {
    fetchSize = (int) Failures.notNegative("fetch size", rows);
  }

  public int getFetchSize() {
    return fetchSize;
  }

  public void closeOnCompletion() {
    closeOnCompletion = true;
  }

  public boolean isCloseOnCompletion() {
    return closeOnCompletion;
  }

  public void cancel() {
    cancellation.cancel();
  }

  public boolean isClosed() {
    return closed;
  }

  public void close() {
    closed = true;
    connection.forget(this);
    if (results == null) {
      cancel();
    }
    discardResults();
  }
}
