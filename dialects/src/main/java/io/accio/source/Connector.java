package io.accio.source;

import io.accio.config.SourceConfig;
import io.accio.dialect.Dialect;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Opens sessions for HikariCP, on the pool's own thread, and tells borrowers when that fails.
 *
 * <p>The pool retries for as long as anyone waits, and a run of refused logins can lock an account.
 * So each borrower takes a numbered ticket, and a failure answers every ticket issued before it:
 * the server is not tried again until there is a newer one.
 */
final class Connector implements DataSource {
  private record Failure(long lastTicket, SQLException cause) {}

  private final SourceConfig config;
  private final Dialect dialect;
  private final AtomicLong tickets = new AtomicLong();
  private volatile @Nullable Failure failure;

  Connector(SourceConfig config, Dialect dialect) {
    this.config = config;
    this.dialect = dialect;
  }

  long ticket() {
    return tickets.incrementAndGet();
  }

  /** Throws if an attempt to connect has failed since the ticket was issued. */
  void check(long ticket) throws SQLException {
    Failure latest = failure;
    if (latest != null && latest.lastTicket() >= ticket) {
      throw latest.cause();
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    try {
      check(tickets.get());
      return open();
    } catch (SQLException e) {
      throw fail(e);
    } catch (RuntimeException | LinkageError e) {
      throw fail(new SQLException(e.getMessage(), e));
    }
  }

  @Override
  public Connection getConnection(String username, String password) throws SQLException {
    return getConnection();
  }

  /** The pool logs what it is thrown, and a driver's message may quote the URL. */
  private SQLException fail(SQLException cause) {
    failure = new Failure(tickets.get(), cause);
    return new SQLException("Cannot connect to " + config);
  }

  private Connection open() throws SQLException {
    Connection connection = dialect.connect(config);
    try (Statement statement = connection.createStatement()) {
      if (!dialect.setup().isEmpty()) {
        for (String sql : dialect.setup()) {
          statement.addBatch(sql);
        }
        statement.executeBatch();
      }
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter writer) {}

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }
}
