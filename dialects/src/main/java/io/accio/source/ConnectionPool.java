package io.accio.source;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.accio.config.SourceConfig;
import io.accio.dialect.Dialect;
import io.accio.dialect.ForwardingConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A source's connections.
 *
 * <p>Borrowers queue at a fair semaphore with one permit for each connection, for as long as it
 * takes. Whoever gets past it waits in HikariCP only while a session is being opened, so a busy
 * source is never mistaken for one that is down.
 */
final class ConnectionPool {
  /** How often a borrower looks whether connecting has failed: HikariCP's shortest wait. */
  private static final Duration GLANCE = Duration.ofMillis(250);

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(60);
  private static final Duration SERVER_IDLE_TIME = Duration.ofMinutes(5);
  private static final Duration EMBEDDED_IDLE_TIME = Duration.ofSeconds(1);

  private final SourceConfig config;
  private final boolean embedded;
  private final Connector connector;
  private final Semaphore permits;
  private final AtomicLong returns = new AtomicLong();
  private @Nullable HikariDataSource started;
  private boolean closed;

  ConnectionPool(SourceConfig config, Dialect dialect) {
    this.config = config;
    this.embedded = dialect.embedded(config);
    this.connector = new Connector(config, dialect);
    this.permits = new Semaphore(config.pooledConnections(), true);
  }

  Connection take() throws SQLException, InterruptedException {
    permits.acquire();
    return lend();
  }

  Optional<Connection> poll() throws SQLException, InterruptedException {
    // Unlike tryAcquire(), the timed form does not jump the queue.
    return permits.tryAcquire(0, MILLISECONDS) ? Optional.of(lend()) : Optional.empty();
  }

  synchronized void close() {
    closed = true;
    if (started != null) {
      started.close();
    }
  }

  private Connection lend() throws SQLException, InterruptedException {
    try {
      HikariDataSource pool = pool();
      return new Loan(pool, borrow(pool)).connection();
    } catch (SQLException | InterruptedException | RuntimeException e) {
      permits.release();
      throw e;
    }
  }

  private Connection borrow(HikariDataSource pool) throws SQLException, InterruptedException {
    long ticket = connector.ticket();
    for (long glance = 0; glance < CONNECT_TIMEOUT.dividedBy(GLANCE); glance++) {
      try {
        return pool.getConnection();
      } catch (SQLTransientConnectionException notYet) {
        connector.check(ticket);
      } catch (SQLException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        throw e;
      }
    }
    throw new SQLException("it did not answer in " + CONNECT_TIMEOUT.toSeconds() + " seconds.");
  }

  private synchronized HikariDataSource pool() throws SQLException {
    if (closed) {
      throw new SQLException("it has been closed.");
    }
    if (started == null) {
      HikariConfig settings = new HikariConfig();
      settings.setPoolName("accio-" + config.name());
      settings.setDataSource(connector);
      settings.setReadOnly(true);
      settings.setMaximumPoolSize(config.pooledConnections());
      settings.setMinimumIdle(0);
      settings.setIdleTimeout(SERVER_IDLE_TIME.toMillis());
      settings.setConnectionTimeout(GLANCE.toMillis());
      settings.setInitializationFailTimeout(-1);
      started = new HikariDataSource(settings);
    }
    return started;
  }

  /** HikariCP's own idle timeout is far too long to keep a file's owner waiting. */
  private void closeWhenIdle(HikariDataSource pool) {
    long latest = returns.incrementAndGet();
    CompletableFuture.delayedExecutor(EMBEDDED_IDLE_TIME.toMillis(), MILLISECONDS, Runnable::run)
        .execute(
            () -> {
              if (returns.get() == latest && !pool.isClosed()) {
                pool.getHikariPoolMXBean().softEvictConnections();
              }
            });
  }

  /** A borrowed connection, which gives up its permit exactly once. */
  private final class Loan {
    private final HikariDataSource pool;
    private final Connection pooled;
    private final AtomicBoolean ended = new AtomicBoolean();

    Loan(HikariDataSource pool, Connection pooled) {
      this.pool = pool;
      this.pooled = pooled;
    }

    Connection connection() {
      return ForwardingConnection.of(
          pooled, Map.of("close", () -> end(false), "abort", () -> end(true)));
    }

    private @Nullable Void end(boolean abort) throws SQLException {
      if (ended.getAndSet(true)) {
        return null;
      }
      try {
        if (abort) {
          discard();
        } else {
          giveBack();
        }
      } finally {
        permits.release();
        if (embedded) {
          closeWhenIdle(pool);
        }
      }
      return null;
    }

    private void giveBack() throws SQLException {
      try {
        // HikariCP rolls back only after statements that it saw, and readers go around it.
        if (!pooled.isClosed() && !pooled.getAutoCommit()) {
          pooled.rollback();
        }
      } catch (SQLException broken) {
        discard();
        return;
      }
      pooled.close();
    }

    private void discard() throws SQLException {
      // HikariCP has closed and evicted it already if it saw it fail.
      if (pooled.isClosed()) {
        return;
      }
      try {
        // Closing alone would wait for a thread that is stuck reading from the socket.
        if (!embedded) {
          pooled.abort(Runnable::run);
        }
      } finally {
        pool.evictConnection(pooled);
      }
    }
  }
}
