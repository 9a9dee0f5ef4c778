package io.accio.bench;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.Uninterruptibles;
import io.accio.bench.OrderTraffic.Commit;
import io.accio.engine.Accio;
import io.accio.engine.QueryResult;
import io.accio.engine.Rows;
import io.accio.engine.Session;
import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A subscriber to Q3 that notes when each transaction's first order arrives. */
final class MarkWatcher implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final int DIFF = 1;
  private static final int ORDER_KEY = 2;

  private final Cancellation stop = new Cancellation();
  private final Thread thread;
  private final NavigableMap<Long, Long> arrivals = new TreeMap<>();
  private @Nullable RuntimeException failure;

  MarkWatcher(Accio accio, String view) {
    thread = new Thread(() -> follow(accio, view), "subscriber");
    thread.start();
  }

  /** Waits for a transaction, and gives the seconds from its commit to its arrival. */
  synchronized double delay(Commit commit) throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (arrivals.ceilingKey(commit.mark()) == null) {
      if (failure != null) {
        throw new IllegalStateException("The subscription failed: " + failure, failure);
      }
      checkState(System.nanoTime() < deadline, "A transaction never reached the subscriber.");
      TimeUnit.SECONDS.timedWait(this, 1);
    }
    return (arrivals.ceilingEntry(commit.mark()).getValue() - commit.nanoTime()) / 1e9;
  }

  @Override
  public void close() {
    stop.cancel();
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private void follow(Accio accio, String view) {
    try (Session session = accio.session();
        QueryResult changes =
            ((io.accio.engine.Outcome.Result) session.execute("SUBSCRIBE " + view, List.of(), stop))
                .result()) {
      for (Rows rows = changes.rows(); rows.next(); ) {
        if (number(rows, DIFF) > 0) {
          note(number(rows, ORDER_KEY));
        }
      }
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  /** Transactions arrive whole and in order, so a key tells of all marks up to it. */
  private synchronized void note(long key) {
    if (arrivals.isEmpty() || key > arrivals.lastKey()) {
      arrivals.put(key, System.nanoTime());
      notifyAll();
    }
  }

  private synchronized void fail(RuntimeException cause) {
    failure = cause;
    notifyAll();
  }

  private static long number(Rows rows, int column) {
    return Long.parseLong(Objects.requireNonNull(rows.text(column)));
  }
}
