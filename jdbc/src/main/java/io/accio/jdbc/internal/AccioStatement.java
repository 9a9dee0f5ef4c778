package io.accio.jdbc.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.accio.engine.Outcome;
import io.accio.engine.QueryResult;
import io.accio.engine.Session;
import io.accio.transfer.Cancellation;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Runs one statement at a time. Other threads may cancel or close it. */
class AccioStatement extends JdbcObject<Statement> {
  private static final int NO_COUNT = -1;

  private final AccioConnection connection;
  private volatile Cancellation cancellation = new Cancellation();
  private volatile @Nullable AccioResultSet results;
  private volatile boolean closed;
  private final Batch batch = new Batch();
  private long updateCount = NO_COUNT;
  private @Nullable SQLWarning warnings;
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

  /** What a caller takes a statement to give. It is checked before the statement runs. */
  enum Expected {
    ROWS,
    COUNT,
    EITHER;

    void check(String sql) throws SQLException {
      if (this == ROWS && !Session.givesRows(sql)) {
        throw new SQLException("This statement gives no rows. Use executeUpdate.", "07005");
      } else if (this == COUNT && Session.givesRows(sql)) {
        throw new SQLException("This statement gives rows. Use executeQuery.", "07003");
      }
    }
  }

  /** Runs what {@code executeQuery}, {@code addBatch} or one of their kin was called for. */
  final @Nullable Object run(String method, String sql, List<@Nullable Object> parameters)
      throws SQLException {
    Expected expected =
        switch (method) {
          case "execute" -> Expected.EITHER;
          case "executeQuery" -> Expected.ROWS;
          default -> Expected.COUNT;
        };
    expected.check(sql);
    if (method.equals("addBatch")) {
      batch.add(sql, parameters);
      return null;
    }
    Cancellation current = start();
    Deadline deadline = connection.deadline(timeout, current);
    Outcome outcome;
    try {
      outcome =
          deadline.await(() -> connection.session().execute(sql, parameters, maxRows, current));
    } catch (RuntimeException e) {
      deadline.close();
      throw e;
    }
    if (outcome instanceof Outcome.Result rows) {
      ResultSet opened = open(rows.result(), current, deadline);
      return expected == Expected.ROWS ? opened : (Object) true;
    }
    deadline.close();
    updateCount = Batch.count(outcome);
    ((Outcome.Done) outcome).notices().forEach(this::warn);
    return switch (method) {
      case "execute" -> false;
      case "executeUpdate" -> getUpdateCount();
      default -> updateCount;
    };
  }

  private void warn(String notice) {
    warnings = Failures.warn(warnings, notice);
  }

  private Cancellation start() throws SQLException {
    warnings = null;
    discardResults();
    Cancellation current = new Cancellation();
    cancellation = current;
    // A close on another thread may have cancelled only the statement before.
    if (closed) {
      throw closedFailure();
    }
    return current;
  }

  private ResultSet open(QueryResult result, Cancellation current, Deadline deadline)
      throws SQLException {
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
    updateCount = NO_COUNT;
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
      case "execute", "executeQuery", "executeUpdate", "executeLargeUpdate", "addBatch" ->
          call(method.getName(), arguments);
      case "getGeneratedKeys" -> new Listing(List.of()).results();
      case "getMoreResults" -> {
        discardResults();
        yield false;
      }
      case "getMaxFieldSize" -> 0;
      case "isPoolable" -> false;
      case "getFetchDirection" -> ResultSet.FETCH_FORWARD;
      case "getResultSetType" -> ResultSet.TYPE_FORWARD_ONLY;
      case "getResultSetConcurrency" -> ResultSet.CONCUR_READ_ONLY;
      case "getResultSetHoldability" -> ResultSet.HOLD_CURSORS_OVER_COMMIT;
      case "getWarnings" -> warnings;
      case "clearWarnings" -> {
        warnings = null;
        yield null;
      }
      case "setFetchDirection", "setPoolable", "setEscapeProcessing", "setCursorName" -> null;
      default -> super.otherwise(method, arguments);
    };
  }

  /** After the SQL there may be a wish for generated keys, of which there are never any. */
  @Nullable Object call(String method, @Nullable Object[] arguments) throws SQLException {
    return run(method, (String) requireNonNull(arguments[0]), List.of());
  }

  public long[] executeLargeBatch() throws SQLException {
    Cancellation current = start();
    try (Deadline deadline = connection.deadline(timeout, current)) {
      return batch.run(connection.session(), deadline, current, this::warn);
    }
  }

  public int[] executeBatch() throws SQLException {
    return LongStream.of(executeLargeBatch()).mapToInt(Ints::saturatedCast).toArray();
  }

  public void clearBatch() {
    batch.clear();
  }

  public int getUpdateCount() {
    return Ints.saturatedCast(updateCount);
  }

  public long getLargeUpdateCount() {
    return updateCount;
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
