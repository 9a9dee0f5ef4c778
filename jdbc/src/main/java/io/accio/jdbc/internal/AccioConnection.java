package io.accio.jdbc.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableBiMap;
import io.accio.engine.Session;
import io.accio.setting.IsolationLevel;
import io.accio.setting.Settings;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A lease on an engine, with a session there. Its transactions cover local tables: it holds nothing
 * in any source between queries.
 */
abstract class AccioConnection extends JdbcObject implements Connection {
  static final String APPLICATION_NAME = "ApplicationName";

  private static final ImmutableBiMap<Integer, IsolationLevel> ISOLATION_LEVELS =
      ImmutableBiMap.of(
          TRANSACTION_READ_UNCOMMITTED, IsolationLevel.READ_UNCOMMITTED,
          TRANSACTION_READ_COMMITTED, IsolationLevel.READ_COMMITTED,
          TRANSACTION_REPEATABLE_READ, IsolationLevel.REPEATABLE_READ);

  private final String url;
  private final SharedEngines.Engine engine;
  private final Session session;
  private final Set<AccioStatement> statements = ConcurrentHashMap.newKeySet();
  private final AtomicInteger savepoints = new AtomicInteger();
  private final AtomicBoolean closed = new AtomicBoolean();
  private @Nullable SQLWarning warnings;

  private int networkTimeout;

  AccioConnection(String url, SharedEngines.Engine engine, Settings settings) {
    super(Connection.class);
    this.url = url;
    this.engine = engine;
    this.session = engine.accio().session(settings);
  }

  static AccioConnection of(String url, SharedEngines.Engine engine, Settings settings) {
    return create(AccioConnection.class, url, engine, settings);
  }

  String url() {
    return url;
  }

  Session session() {
    return session;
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
  public Statement createStatement() {
    return register(AccioStatement.of(this));
  }

  @Override
  public Statement createStatement(int type, int concurrency) {
    warnUnlessSupported(type, concurrency);
    return createStatement();
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) {
    return createStatement(type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) {
    return register(AccioPreparedStatement.of(this, requireNonNull(sql)));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) {
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyColumns) {
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyColumns) {
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency) {
    warnUnlessSupported(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(
      String sql, int type, int concurrency, int holdability) {
    return prepareStatement(sql, type, concurrency);
  }

  private void warnUnlessSupported(int type, int concurrency) {
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      warn("Accio's result sets are forward-only and read-only.");
    }
  }

  private <S extends AccioStatement> S register(S statement) {
    statements.add(statement);
    return statement;
  }

  @Override
  public DatabaseMetaData getMetaData() {
    return AccioDatabaseMetaData.of(this);
  }

  @Override
  public Array createArrayOf(String typeName, @Nullable Object[] elements) {
    return ParameterArray.of(typeName, elements);
  }

  @Override
  public void commit() {
    session.commit();
  }

  @Override
  public void rollback() {
    session.rollback();
  }

  @Override
  public Savepoint setSavepoint() {
    return setSavepoint(null);
  }

  @Override
  public Savepoint setSavepoint(@Nullable String name) {
    return new AccioSavepoint(session, savepoints.incrementAndGet(), name).run("SAVEPOINT");
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    AccioSavepoint.of(session, savepoint).run("ROLLBACK TO");
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    AccioSavepoint.of(session, savepoint).run("RELEASE");
  }

  @Override
  public void setAutoCommit(boolean autoCommit) {
    session.setAutoCommit(autoCommit);
  }

  @Override
  public boolean getAutoCommit() {
    return session.isAutoCommit();
  }

  @Override
  public void setReadOnly(boolean readOnly) {
    session.setReadOnly(readOnly);
  }

  @Override
  public boolean isReadOnly() {
    return session.isReadOnly();
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    if (level == TRANSACTION_SERIALIZABLE) {
      throw Failures.unsupported("SERIALIZABLE: no snapshot spans several sources");
    }
    IsolationLevel wanted = ISOLATION_LEVELS.getOrDefault(level, IsolationLevel.READ_COMMITTED);
    if (wanted == IsolationLevel.REPEATABLE_READ && session.inTransaction()) {
      // This fails after the first query, where waiting for the next transaction would mislead.
      session.set("transaction_isolation", wanted.toString());
    }
    session.set("default_transaction_isolation", wanted.toString());
  }

  @Override
  public int getTransactionIsolation() {
    return requireNonNull(
        ISOLATION_LEVELS.inverse().get(session.settings().get(Settings.TRANSACTION_ISOLATION)));
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) {
    networkTimeout = milliseconds;
  }

  @Override
  public int getNetworkTimeout() {
    return networkTimeout;
  }

  @Override
  public synchronized @Nullable SQLWarning getWarnings() {
    return warnings;
  }

  @Override
  public synchronized void clearWarnings() {
    warnings = null;
  }

  @Override
  public @Nullable String getCatalog() {
    return new CurrentSchema(session).catalog();
  }

  @Override
  public void setCatalog(@Nullable String catalog) {
    new CurrentSchema(session).setCatalog(catalog);
  }

  @Override
  public @Nullable String getSchema() {
    return new CurrentSchema(session).schema();
  }

  @Override
  public void setSchema(@Nullable String schema) {
    new CurrentSchema(session).setSchema(schema);
  }

  @Override
  public int getHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setHoldability(int holdability) {}

  @Override
  public Properties getClientInfo() {
    Properties info = new Properties();
    info.setProperty(APPLICATION_NAME, session.settings().get(Settings.APPLICATION_NAME));
    return info;
  }

  @Override
  public @Nullable String getClientInfo(String name) {
    return getClientInfo().getProperty(name);
  }

  @Override
  public void setClientInfo(Properties properties) {
    setClientInfo(APPLICATION_NAME, null);
    properties
        .stringPropertyNames()
        .forEach(name -> setClientInfo(name, properties.getProperty(name)));
  }

  @Override
  public void setClientInfo(String name, @Nullable String value) {
    if (APPLICATION_NAME.equals(name)) {
      session.set(Settings.APPLICATION_NAME.name(), requireNonNullElse(value, ""));
    } else {
      warn("Of the client's properties, Accio keeps only ApplicationName, and not " + name + ".");
    }
  }

  @Override
  public void beginRequest() {}

  @Override
  public void endRequest() {}

  @Override
  public Map<String, Class<?>> getTypeMap() {
    return new HashMap<>();
  }

  @Override
  public String nativeSQL(String sql) {
    return sql;
  }

  /** Does not ask the sources: one that is down fails only the queries that need it. */
  @Override
  @AllowedWhenClosed
  public boolean isValid(int seconds) throws SQLException {
    Failures.notNegative("timeout", seconds);
    return !closed();
  }

  @Override
  @AllowedWhenClosed
  public boolean isClosed() {
    return closed();
  }

  @Override
  @AllowedWhenClosed
  public void abort(Executor executor) {
    close();
  }

  @Override
  @AllowedWhenClosed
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
