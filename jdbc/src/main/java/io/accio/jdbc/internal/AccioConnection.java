package io.accio.jdbc.internal;

import static java.util.Objects.requireNonNull;

import io.accio.engine.Accio;
import io.accio.engine.Settings;
import io.accio.transfer.Cancellation;
import java.lang.reflect.Method;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A lease on an engine, with a session there. Its transactions cover local tables: it holds nothing
 * in any source between queries.
 */
final class AccioConnection extends JdbcObject<Connection> {
  private final String url;
  private final SharedEngines.Engine engine;
  private final GuardedSession session;
  private final Set<AccioStatement> statements = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();
  private @Nullable SQLWarning warnings;

  private int isolation = Connection.TRANSACTION_READ_COMMITTED;
  private int networkTimeout;

  AccioConnection(String url, SharedEngines.Engine engine, Settings settings) {
    super(Connection.class);
    this.url = url;
    this.engine = engine;
    this.session = new GuardedSession(engine.accio().session(settings));
  }

  String url() {
    return url;
  }

  Accio accio() {
    return engine.accio();
  }

  GuardedSession session() {
    return session;
  }

  Deadline deadline(Duration limit, Cancellation cancellation) {
    return new Deadline(limit, cancellation, engine.timer());
  }

  void forget(AccioStatement statement) {
    statements.remove(statement);
  }

  synchronized void warn(String message) {
    warnings = Failures.warn(warnings, message);
  }

  @Override
  boolean closed() {
    return closed.get();
  }

  @Override
  SQLException closedFailure() {
    return new SQLException("This connection is closed.", "08003");
  }

  @Override
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    return switch (method.getName()) {
      case "createStatement" -> register(new AccioStatement(Statement.class, this), arguments, 0);
      case "prepareStatement" ->
          register(
              new AccioPreparedStatement(this, (String) requireNonNull(arguments[0])),
              arguments,
              1);
      case "setCatalog", "setSchema", "setHoldability" -> null;
      case "setClientInfo", "beginRequest", "endRequest", "getCatalog", "getSchema" -> null;

      case "getHoldability" -> ResultSet.HOLD_CURSORS_OVER_COMMIT;
      case "getClientInfo" -> arguments.length == 0 ? new Properties() : null;
      case "getTypeMap" -> new HashMap<String, Class<?>>();
      case "nativeSQL" -> arguments[0];
      default -> super.otherwise(method, arguments);
    };
  }

  /** In the overloads that have them, the result type and the concurrency follow the SQL. */
  private Statement register(AccioStatement statement, @Nullable Object[] arguments, int afterSql) {
    if (arguments.length >= afterSql + 2
        && !(Integer.valueOf(ResultSet.TYPE_FORWARD_ONLY).equals(arguments[afterSql])
            && Integer.valueOf(ResultSet.CONCUR_READ_ONLY).equals(arguments[afterSql + 1]))) {
      warn("Accio's result sets are forward-only and read-only.");
    }
    statements.add(statement);
    return statement.api();
  }

  public DatabaseMetaData getMetaData() {
    return new AccioDatabaseMetaData(this).api();
  }

  public Array createArrayOf(String typeName, @Nullable Object[] elements) {
    return new ParameterArray(typeName, elements).api();
  }

  public void commit() {
    session.commit();
  }

  public void rollback() {
    session.rollback();
  }

  public void setAutoCommit(boolean autoCommit) {
    session.setAutoCommit(autoCommit);
  }

  public boolean getAutoCommit() {
    return session.autoCommit();
  }

  public void setReadOnly(boolean readOnly) {
    session.setReadOnly(readOnly);
  }

  public boolean isReadOnly() {
    return session.readOnly();
  }

  public void setTransactionIsolation(int level) throws SQLException {
    if (level == Connection.TRANSACTION_SERIALIZABLE) {
      throw Failures.unsupported("SERIALIZABLE: each query takes its own snapshot of each source");
    }
    isolation = level;
  }

  public int getTransactionIsolation() {
    return isolation;
  }

  public void setNetworkTimeout(Executor executor, int milliseconds) {
    networkTimeout = milliseconds;
  }

  public int getNetworkTimeout() {
    return networkTimeout;
  }

  public synchronized @Nullable SQLWarning getWarnings() {
    return warnings;
  }

  public synchronized void clearWarnings() {
    warnings = null;
  }

  /** Does not ask the sources: one that is down fails only the queries that need it. */
  public boolean isValid(int seconds) throws SQLException {
    Failures.notNegative("timeout", seconds);
    return !closed();
  }

  public boolean isClosed() {
    return closed();
  }

  public void abort(Executor executor) {
    close();
  }

  public void close() {
    if (closed.compareAndSet(false, true)) {
      try {
        List.copyOf(statements).forEach(AccioStatement::close);
        session.close();
      } finally {
        engine.release();
      }
    }
  }
}
