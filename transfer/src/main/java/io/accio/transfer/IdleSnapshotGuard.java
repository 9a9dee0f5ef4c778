package io.accio.transfer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.accio.source.Source;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/**
 * Ends a {@link HeldSnapshot} that no statement is using, once it keeps others waiting.
 *
 * <p>This is also why transactions cannot deadlock, though they take their sources in any order. A
 * statement takes the connections that it uses in the order of the sources' names, so every cycle
 * of waits includes one that is held and not in use.
 *
 * <p>Time is counted in rounds, so a JVM that stood still does not blame the transaction for it.
 */
final class IdleSnapshotGuard {
  private static final long ROUND_MILLIS = 250;
  private static final long ASKING_INTERVAL_MILLIS = 1_000;

  /** How long it may be unused while others wait. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  /** How long it may be unused with no word that nobody waits. */
  private static final long DOUBT_MILLIS = 5_000;

  private final HeldSnapshot snapshot;
  private final BiConsumer<Source, String> onRelease;
  private final Executor threads;
  private CompletableFuture<LockWaiters> answer = unknown();
  private long unused;
  private long inDoubt;

  private IdleSnapshotGuard(
      HeldSnapshot snapshot, BiConsumer<Source, String> onRelease, Executor threads) {
    this.snapshot = snapshot;
    this.onRelease = onRelease;
    this.threads = threads;
  }

  /** Guards a snapshot until it ends. */
  static void start(HeldSnapshot snapshot, BiConsumer<Source, String> onRelease, Executor threads) {
    new IdleSnapshotGuard(snapshot, onRelease, threads).schedule();
  }

  private void schedule() {
    CompletableFuture.delayedExecutor(ROUND_MILLIS, MILLISECONDS, threads).execute(this::round);
  }

  private void round() {
    if (!snapshot.isOpen()) {
      return;
    }
    unused = snapshot.wasUsed() ? 0 : unused + ROUND_MILLIS;
    LockWaiters latest = listen();
    Source source = snapshot.source();
    if (unused >= source.config().timeout().toMillis()) {
      release("it left source %s unread for longer than that source's timeoutSeconds");
    } else if (unused >= GRACE.toMillis() && latest == LockWaiters.SOME) {
      release("it kept other sessions of source %s waiting");
    } else if (unused >= GRACE.toMillis() && source.claimWaiter(GRACE)) {
      release("it kept a query waiting for a connection to source %s");
    } else if (inDoubt >= DOUBT_MILLIS) {
      release("it could have kept other sessions of source %s waiting");
    } else {
      schedule();
    }
  }

  /** A session that was once seen waiting may have a lock timeout, and be about to try again. */
  private LockWaiters listen() {
    if (unused == 0) {
      answer = unknown();
      inDoubt = 0;
      return LockWaiters.UNKNOWN;
    }
    LockWaiters latest = answer.getNow(LockWaiters.UNKNOWN);
    inDoubt = latest == LockWaiters.NONE ? 0 : inDoubt + ROUND_MILLIS;
    if (latest != LockWaiters.SOME && answer.isDone() && unused % ASKING_INTERVAL_MILLIS == 0) {
      answer =
          CompletableFuture.supplyAsync(snapshot::waiters, threads)
              .exceptionally(failure -> LockWaiters.UNKNOWN);
    }
    return latest;
  }

  private void release(String format) {
    String why = format.formatted(snapshot.source().name());
    // The transaction hears of it before anyone whom it kept waiting can go on.
    try {
      onRelease.accept(snapshot.source(), why);
    } finally {
      snapshot.end(why);
    }
  }

  private static CompletableFuture<LockWaiters> unknown() {
    return CompletableFuture.completedFuture(LockWaiters.UNKNOWN);
  }
}
