package io.accio.source;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.zaxxer.hikari.HikariDataSource;
import io.accio.dialect.SessionControl;
import io.accio.host.ForwardingConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A borrowed connection, which gives up its place in the pool exactly once. One that is thrown away
 * keeps the place until its server has been told to stop, so that its successor is not one too
 * many.
 */
final class BorrowedConnection {
  private static final Duration GLANCE = Duration.ofMillis(100);

  private final HikariDataSource pool;
  private final Connection pooled;
  private final @Nullable SessionControl control;
  private final ServerCanceller canceller;
  private final Consumer<BorrowedConnection> onEnd;
  private final AtomicBoolean ended = new AtomicBoolean();
  private final Connection connection;
  private volatile Runnable onRecall = () -> {};

  /**
   * Hands the connection to its borrower.
   *
   * @param control null for a database inside this process
   */
  BorrowedConnection(
      HikariDataSource pool,
      Connection pooled,
      @Nullable SessionControl control,
      ServerCanceller canceller,
      Consumer<BorrowedConnection> onEnd) {
    this.pool = pool;
    this.pooled = pooled;
    this.control = control;
    this.canceller = canceller;
    this.onEnd = onEnd;
    this.connection =
        ForwardingConnection.of(
            pooled,
            Map.of(
                Connection::close,
                () -> end(false),
                it -> it.abort(Runnable::run),
                () -> end(true)));
  }

  Connection connection() {
    return connection;
  }

  void onRecall(Runnable action) {
    onRecall = action;
  }

  /** Asks its borrower to give it back. */
  void recall() {
    onRecall.run();
  }

  /** Asks the server to stop the running statement; false if the dialect has no way. */
  boolean cancel() throws SQLException {
    return control != null && canceller.cancel(control);
  }

  /** Throws the connection away, unless it has been given back or is to a file. */
  void abortIfRemote() {
    if (control != null && !ended.getAndSet(true)) {
      discard();
    }
  }

  /** A thread that reads from a socket does not see its interrupt, so another has to. */
  void abortOnInterruptOf(Thread borrower) {
    if (control == null || ended.get()) {
      return;
    }
    if (borrower.isInterrupted()) {
      canceller.inBackground(this::abortIfRemote);
    } else {
      CompletableFuture.delayedExecutor(GLANCE.toMillis(), MILLISECONDS, Runnable::run)
          .execute(() -> abortOnInterruptOf(borrower));
    }
  }

  private @Nullable Void end(boolean abort) {
    if (!ended.getAndSet(true)) {
      if (abort || !givenBack()) {
        discard();
      } else {
        onEnd.accept(this);
      }
    }
    return null;
  }

  private boolean givenBack() {
    try {
      // HikariCP closes a connection that it saw fail, but readers go around it.
      if (pooled.isClosed() || pooled.unwrap(Connection.class).isClosed()) {
        return false;
      }
      if (!pooled.getAutoCommit()) {
        pooled.rollback();
      }
      pooled.close();
      return true;
    } catch (SQLException | RuntimeException broken) {
      return false;
    }
  }

  private void discard() {
    SessionControl session = control;
    if (session == null) {
      evict();
      return;
    }
    try {
      session.disconnect();
    } catch (SQLException ignored) {
      // Evicting closes it too, if less promptly.
    }
    canceller.inBackground(
        () -> {
          try {
            canceller.end(session);
          } finally {
            evict();
          }
        });
  }

  private void evict() {
    try {
      if (!pooled.isClosed()) {
        pool.evictConnection(pooled);
      }
    } catch (SQLException ignored) {
      // HikariCP's isClosed only reads a field.
    } finally {
      onEnd.accept(this);
    }
  }
}
