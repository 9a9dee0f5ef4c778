package io.accio.source;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.accio.config.SourceConfig;
import io.accio.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A source's connections.
 *
 * <p>Borrowers queue at a fair semaphore with one permit for each connection. Whoever gets past it
 * waits in HikariCP only while a session is being opened, so a busy source is never mistaken for
 * one that is down.
 */
final class ConnectionPool {
  /** How often a borrower looks whether connecting has failed: HikariCP's shortest wait. */
  private static final Duration GLANCE = Duration.ofMillis(250);

  /** No interrupt ends the test of an idle connection, and one that fails is only replaced. */
  private static final Duration VALIDATION_TIMEOUT = Duration.ofSeconds(1);

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(60);
  private static final Duration SERVER_IDLE_TIME = Duration.ofMinutes(5);
  private static final Duration EMBEDDED_IDLE_TIME = Duration.ofSeconds(1);

  private final SourceConfig config;
  private final boolean embedded;
  private final int size;
  private final ConnectionFactory factory;
  private final ServerCanceller canceller;
  private final Semaphore permits;

  /** For connections that are kept between statements, which leave one for everyone else. */
  private final Semaphore holders;

  /** Since when each borrower has been waiting, by {@link System#nanoTime}. */
  private final Set<AtomicLong> waiting = ConcurrentHashMap.newKeySet();

  private final Map<Connection, BorrowedConnection> inUse = new ConcurrentHashMap<>();
  private final AtomicLong returns = new AtomicLong();
  private @Nullable HikariDataSource started;
  private volatile boolean retired;
  private boolean closed;

  /** Borrowers wait until it is {@linkplain #open opened}. */
  ConnectionPool(SourceConfig config, Dialect dialect) {
    this.config = config;
    this.embedded = dialect.embedded(config);
    this.size = Math.max(1, config.pooledConnections() - (dialect.cancelTakesASession() ? 1 : 0));
    this.factory = new ConnectionFactory(config, dialect);
    this.canceller = new ServerCanceller(dialect.cancelTakesASession());
    this.permits = new Semaphore(0, true);
    this.holders = new Semaphore(Math.max(1, size - 1), true);
  }

  void open() {
    permits.release(size);
  }

  /** Waits in turn for a connection, but no longer than the source's timeout. */
  Optional<BorrowedConnection> take() throws SQLException, InterruptedException {
    return lendWithin(config.timeout(), () -> {});
  }

  boolean isAllInUse() {
    return inUse.size() >= size;
  }

  /** Like {@link #take}, for a transaction that keeps it between statements. */
  Optional<BorrowedConnection> takeToHold() throws SQLException, InterruptedException {
    if (!acquire(holders, config.timeout())) {
      return Optional.empty();
    }
    Optional<BorrowedConnection> handle = Optional.empty();
    try {
      handle = lendWithin(config.timeout(), holders::release);
      return handle;
    } finally {
      if (handle.isEmpty()) {
        holders.release();
      }
    }
  }

  /**
   * Whether a borrower has waited so long. Its wait then counts from now, so only one gives way.
   */
  boolean claimWaiter(Duration longest) {
    long now = System.nanoTime();
    for (AtomicLong since : waiting) {
      long start = since.get();
      if (now - start >= longest.toNanos() && since.compareAndSet(start, now)) {
        return true;
      }
    }
    return false;
  }

  Optional<BorrowedConnection> poll() throws SQLException, InterruptedException {
    return lendWithin(Duration.ZERO, () -> {});
  }

  int lent() {
    return inUse.size();
  }

  boolean cancel(Connection borrowed) throws SQLException {
    BorrowedConnection handle = inUse.get(borrowed);
    return handle != null && handle.cancel();
  }

  void onRecall(Connection borrowed, Runnable action) {
    BorrowedConnection handle = inUse.get(borrowed);
    if (handle != null) {
      handle.onRecall(action);
    }
  }

  /** Lends no more, also to those who are waiting: each of them wakes the next. */
  void retire() {
    retired = true;
    permits.release();
  }

  boolean isRetired() {
    return retired;
  }

  boolean isInUse() {
    return !inUse.isEmpty();
  }

  void recall() {
    inUse.values().forEach(BorrowedConnection::recall);
  }

  synchronized void renew() {
    if (started != null && !closed) {
      started.getHikariPoolMXBean().softEvictConnections();
    }
  }

  synchronized void close() {
    closed = true;
    inUse.values().forEach(BorrowedConnection::abortIfRemote);
    canceller.close();
    if (started != null) {
      factory.wakeOpener();
      started.close();
    }
  }

  private boolean acquire(Semaphore places, Duration wait) throws InterruptedException {
    // Unlike tryAcquire(), the timed form does not jump the queue.
    if (places.tryAcquire(0, MILLISECONDS)) {
      return true;
    }
    AtomicLong since = new AtomicLong(System.nanoTime());
    waiting.add(since);
    try {
      return places.tryAcquire(wait.toMillis(), MILLISECONDS);
    } finally {
      waiting.remove(since);
    }
  }

  private Optional<BorrowedConnection> lendWithin(Duration wait, Runnable onReturn)
      throws SQLException, InterruptedException {
    if (!acquire(permits, wait)) {
      return Optional.empty();
    }
    try {
      HikariDataSource pool = pool();
      Connection pooled = borrow(pool);
      BorrowedConnection handle =
          new BorrowedConnection(
              pool,
              pooled,
              factory.control(pooled.unwrap(Connection.class)),
              canceller,
              ended -> {
                release(ended, pool);
                onReturn.run();
              });
      inUse.put(handle.connection(), handle);
      canceller.serverIsUp();
      return Optional.of(handle);
    } catch (SQLException | InterruptedException | RuntimeException e) {
      permits.release();
      throw e;
    }
  }

  private void release(BorrowedConnection handle, HikariDataSource pool) {
    inUse.remove(handle.connection());
    permits.release();
    if (embedded) {
      closeWhenIdle(pool);
    }
  }

  private Connection borrow(HikariDataSource pool) throws SQLException, InterruptedException {
    long ticket = factory.ticket();
    long start = System.nanoTime();
    while (System.nanoTime() - start < CONNECT_TIMEOUT.toNanos()) {
      try {
        return pool.getConnection();
      } catch (SQLException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        if (!(e instanceof SQLTransientConnectionException)) {
          throw e;
        }
        factory.check(ticket);
      }
    }
    throw new SQLException("it did not answer in " + CONNECT_TIMEOUT.toSeconds() + " seconds.");
  }

  private synchronized HikariDataSource pool() throws SQLException {
    if (closed || retired) {
      throw new SQLException("it has been closed.");
    }
    if (started == null) {
      HikariConfig settings = new HikariConfig();
      settings.setPoolName("accio-" + config.name());
      settings.setDataSource(factory);
      settings.setReadOnly(true);
      settings.setMaximumPoolSize(size);
      settings.setMinimumIdle(0);
      settings.setIdleTimeout(SERVER_IDLE_TIME.toMillis());
      settings.setConnectionTimeout(GLANCE.toMillis());
      settings.setValidationTimeout(VALIDATION_TIMEOUT.toMillis());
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
}
