package io.accio.jdbc.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.accio.core.Description;
import io.accio.engine.Outcome;
import io.accio.engine.Prepared;
import io.accio.engine.QueryResult;
import io.accio.setting.Settings;
import io.accio.transfer.Cancellation;
import io.accio.types.Zone;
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
abstract class AccioStatement extends JdbcObject implements Statement {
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

  final Zone timeZone() {
    return connection.session().settings().get(Settings.TIME_ZONE);
  }

  static AccioStatement of(AccioConnection connection) {
    return create(AccioStatement.class, Statement.class, connection);
  }

  /** What a caller takes a statement to give. It is checked before the statement runs. */
  enum Expected {
    ROWS,
    COUNT,
    EITHER;

    void check(Prepared statement) throws SQLException {
      if (this == ROWS && !statement.givesRows()) {
        throw new SQLException("This statement gives no rows. Use executeUpdate.", "07005");
      } else if (this == COUNT && statement.givesRows()) {
        throw new SQLException("This statement gives rows. Use executeQuery.", "07003");
      }
    }
  }

  /** Returns null if the statement gives no rows. */
  final @Nullable ResultSet run(
      Expected expected, Prepared statement, List<@Nullable Object> parameters)
      throws SQLException {
    expected.check(statement);
    Outcome outcome =
        statement.withMaxRows(maxRows).withTimeout(timeout).execute(parameters, start());
    connection.session().takeWarnings().forEach(warning -> warn(warning.message()));
    if (outcome instanceof Outcome.Result rows) {
      return open(rows.result());
    }
    updateCount = Batch.count(outcome);
    ((Outcome.Done) outcome).notices().forEach(this::warn);
    return null;
  }

  final void addToBatch(String sql, Prepared statement, List<@Nullable Object> parameters)
      throws SQLException {
    Expected.COUNT.check(statement);
    batch.add(sql, statement, parameters);
  }

  /** Unlike a public getter, it still answers if another thread has just closed the statement. */
  final long updateCount() {
    return updateCount;
  }

  /** Parses the SQL that a caller passes to {@code execute} or its kin. */
  Prepared parsed(String sql) throws SQLException {
    return connection.session().prepare(sql);
  }

  /** For the work before a run, which meets the same timeout and is stopped by {@link #cancel}. */
  final Description describe(Prepared statement) {
    Cancellation own = new Cancellation();
    // An open result still answers to the cancellation of its run.
    if (results == null) {
      cancellation = own;
    }
    return statement.withTimeout(timeout).describe(own);
  }

  private Prepared accepted(String sql) throws SQLException {
    // Text that does not parse must not leave the last result to pass for its own.
    discardResults();
    return parsed(sql);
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

  private ResultSet open(QueryResult result) throws SQLException {
    AccioResultSet opened =
        AccioResultSet.of(
            this,
            ResultColumn.of(result.columns()),
            result.rows(),
            maxRows,
            result::close,
            () -> finished(result));
    results = opened;
    // A close on another thread may have come too early to see these results.
    if (closed) {
      discardResults();
      throw closedFailure();
    }
    return opened;
  }

  private void finished(QueryResult result) {
    result.close();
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
  public ResultSet executeQuery(String sql) throws SQLException {
    return requireNonNull(run(Expected.ROWS, accepted(sql), List.of()));
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(Expected.EITHER, accepted(sql), List.of()) != null;
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return execute(sql);
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    return execute(sql);
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    return execute(sql);
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return Ints.saturatedCast(executeLargeUpdate(sql));
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    run(Expected.COUNT, accepted(sql), List.of());
    return updateCount;
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeLargeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    return executeLargeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    return executeLargeUpdate(sql);
  }

  /** There are never any. */
  @Override
  public ResultSet getGeneratedKeys() {
    return new Listing(List.of()).results();
  }

  @Override
  public boolean getMoreResults() {
    discardResults();
    return false;
  }

  @Override
  public boolean getMoreResults(int current) {
    return getMoreResults();
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    addToBatch(sql, parsed(sql), List.of());
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    return batch.run(timeout, start(), this::warn);
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return LongStream.of(executeLargeBatch()).mapToInt(Ints::saturatedCast).toArray();
  }

  @Override
  public void clearBatch() {
    batch.clear();
  }

  @Override
  public int getUpdateCount() {
    return Ints.saturatedCast(updateCount);
  }

  @Override
  public long getLargeUpdateCount() {
    return updateCount;
  }

  @Override
  public @Nullable ResultSet getResultSet() {
    return results;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    maxRows = Failures.notNegative("row limit", rows);
  }

  @Override
  public int getMaxRows() {
    return (int) Math.min(maxRows, Integer.MAX_VALUE);
  }

  @Override
  public long getLargeMaxRows() {
    return maxRows;
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    if (bytes != 0) {
      throw Failures.unsupported("cutting values to a field size");
    }
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    timeout = Duration.ofSeconds(Failures.notNegative("timeout", seconds));
  }

  @Override
  public int getQueryTimeout() {
    return (int) timeout.toSeconds();
  }

  /** Only remembered: results always stream. */
  @Override
  public void setFetchSize(int rows) throws SQLException {
    fetchSize = (int) Failures.notNegative("fetch size", rows);
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  @Override
  public int getMaxFieldSize() {
    return 0;
  }

  @Override
  public boolean isPoolable() {
    return false;
  }

  @Override
  public void setPoolable(boolean poolable) {}

  @Override
  public int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) {}

  @Override
  public int getResultSetType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setEscapeProcessing(boolean enable) {}

  @Override
  public void setCursorName(String name) {}

  @Override
  public @Nullable SQLWarning getWarnings() {
    return warnings;
  }

  @Override
  public void clearWarnings() {
    warnings = null;
  }

  @Override
  public void closeOnCompletion() {
    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() {
    return closeOnCompletion;
  }

  @Override
  @AllowedWhenClosed
  public void cancel() {
    cancellation.cancel();
  }

  @Override
  @AllowedWhenClosed
  public boolean isClosed() {
    return closed;
  }

  @Override
  @AllowedWhenClosed
  public void close() {
    closed = true;
    connection.forget(this);
    if (results == null) {
      cancel();
    }
    discardResults();
  }
}
