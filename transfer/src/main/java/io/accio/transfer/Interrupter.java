package io.accio.transfer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;

/**
 * Stops the work on a connection when a query is cancelled. A database ignores an interrupt that
 * comes between two statements, so it is repeated until this is closed.
 */
public final class Interrupter implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final int PATIENCE = 16;

  /** Something to do to a connection that another thread is using. */
  @FunctionalInterface
  public interface Action {
    void run() throws SQLException;
  }

  private final Action interrupt;
  private final Action lastResort;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Cancellation.Registration registration;

  /** Uses {@code lastResort} once interrupts have not helped for most of a second. */
  public Interrupter(Cancellation stop, Executor threads, Action interrupt, Action lastResort) {
    this.interrupt = interrupt;
    this.lastResort = lastResort;
    this.registration = stop.onCancel(() -> threads.execute(this::insist));
  }

  /** Waits for an interrupt that is under way, which could otherwise hit the next user. */
  @Override
  public void close() {
    registration.close();
    synchronized (this) {
      closed.countDown();
    }
  }

  private void insist() {
    try {
      int attempts = 0;
      do {
        attempt(attempts++ < PATIENCE ? interrupt : lastResort);
      } while (!closed.await(PAUSE.toMillis(), MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void attempt(Action action) {
    try {
      if (closed.getCount() > 0) {
        action.run();
      }
    } catch (SQLException ignored) {
      // The query has failed already, with an error of its own, and another attempt follows.
    }
  }
}
