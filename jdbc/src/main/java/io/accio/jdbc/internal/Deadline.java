package io.accio.jdbc.internal;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A query timeout. It limits each wait, for the first row and for every later one, so a source that
 * hangs midway meets it and a caller who reads slowly does not. A wait only notes its start; one
 * timer task looks at that when the limit could next be passed.
 */
final class Deadline implements AutoCloseable {
  private static final long NOT_WAITING = Long.MIN_VALUE;

  private final Duration limit;
  private final Cancellation cancellation;
  private final ScheduledExecutorService timer;
  private volatile long waitingSince = NOT_WAITING;
  private @Nullable Future<?> nextCheck;

  static final class Expired extends AccioException {
    private static final long serialVersionUID = 1L;

    Expired(Duration limit) {
      super(
          ErrorCode.CANCELLED,
          "The query was cancelled at its timeout of " + limit.toSeconds() + " s.");
    }
  }

  /** A limit of zero is none. */
  Deadline(Duration limit, Cancellation cancellation, ScheduledExecutorService timer) {
    this.limit = limit;
    this.cancellation = cancellation;
    this.timer = timer;
    if (!limit.isZero()) {
      checkIn(limit.toNanos());
    }
  }

  <T> T await(Supplier<T> work) {
    if (limit.isZero()) {
      return work.get();
    }
    waitingSince = System.nanoTime();
    try {
      return work.get();
    } finally {
      waitingSince = NOT_WAITING;
    }
  }

  private synchronized void checkIn(long nanoseconds) {
    if (nextCheck == null || !nextCheck.isCancelled()) {
      nextCheck = timer.schedule(this::check, nanoseconds, TimeUnit.NANOSECONDS);
    }
  }

  private void check() {
    long since = waitingSince;
    long left = limit.toNanos() - (since == NOT_WAITING ? 0 : System.nanoTime() - since);
    if (left > 0) {
      checkIn(left);
    } else {
      cancellation.cancel(new Expired(limit));
    }
  }

  @Override
  public synchronized void close() {
    if (nextCheck != null) {
      nextCheck.cancel(false);
    }
  }
}
