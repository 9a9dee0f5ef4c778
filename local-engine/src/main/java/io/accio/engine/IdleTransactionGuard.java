package io.accio.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.executor.ResultStream;
import io.accio.setting.Settings;
import io.accio.store.table.TableTransaction;
import io.accio.transfer.CancellableLock;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Ends a session's transaction that is idle while it holds a source's snapshot, or while another
 * session waits to write to local tables. One that holds nothing is not even watched.
 *
 * <p>Time is counted in rounds, so a JVM that stood still does not blame the client for it.
 */
final class IdleTransactionGuard {
  private static final long ROUND_MILLIS = 100;

  /** Less than other writers wait before they give up. */
  private static final long LONGEST_IN_WRITERS_WAY_MILLIS = 15_000;

  /** A session that has done something within this time may be at work on another source. */
  private static final long QUIET_MILLIS = 1_000;

  private final StatementExecutor executor;
  private final CancellableLock turn;
  private final AtomicBoolean watching = new AtomicBoolean();
  private final Set<ResultStream> results = ConcurrentHashMap.newKeySet();

  /** Changed only in the session's turn. */
  private long idleMillis;

  /**
   * @param turn is held by whoever runs one of the session's statements
   */
  IdleTransactionGuard(StatementExecutor executor, CancellableLock turn) {
    this.executor = executor;
    this.turn = turn;
  }

  /** The settings, with a timeout that is no longer than the configured one. */
  static Settings capped(Settings wanted, Settings configured) {
    Duration own = wanted.get(Settings.IDLE_IN_TRANSACTION_TIMEOUT);
    Duration most = configured.get(Settings.IDLE_IN_TRANSACTION_TIMEOUT);
    return !most.isZero() && (own.isZero() || own.compareTo(most) > 0)
        ? wanted.reset(Settings.IDLE_IN_TRANSACTION_TIMEOUT.name(), configured)
        : wanted;
  }

  /** Call it in the session's turn, at the end of each statement. */
  void noteStatement() {
    idleMillis = 0;
    if (holder().isPresent() && !watching.getAndSet(true)) {
      schedule();
    }
  }

  /** A session is not idle while one of these is being read. */
  void noteResult(ResultStream result) {
    if (watching.get()) {
      results.add(result);
    }
  }

  /** A transaction has had to give a snapshot up. If it is idle, it has no use for the rest. */
  void noteRelease(OpenTransaction loser, String why) {
    turn.takeIfFree(
        () -> {
          if (idleMillis >= QUIET_MILLIS && holder().equals(Optional.of(loser))) {
            expire(why);
          }
        });
  }

  private void schedule() {
    CompletableFuture.delayedExecutor(
            ROUND_MILLIS, MILLISECONDS, executor.accio().runner()::startThread)
        .execute(
            () -> {
              if (!turn.takeIfFree(this::round)) {
                schedule();
              }
            });
  }

  private void round() {
    OpenTransaction open = holder().orElse(null);
    if (open == null) {
      results.clear();
      watching.set(false);
      return;
    }
    schedule();
    boolean reading = results.stream().filter(ResultStream::wasRead).count() > 0;
    results.removeIf(ResultStream::isClosed);
    idleMillis = reading ? 0 : idleMillis + ROUND_MILLIS;
    long limit =
        capped(executor.current().settings(), executor.accio().rewriter().defaults())
            .get(Settings.IDLE_IN_TRANSACTION_TIMEOUT)
            .toMillis();
    TableTransaction writer = open.tables();
    if (limit > 0 && idleMillis > limit && open.holdsSources()) {
      expire("it held a source's snapshot for longer than idle_in_transaction_session_timeout");
    } else if (limit > 0
        && idleMillis > Math.min(limit, LONGEST_IN_WRITERS_WAY_MILLIS)
        && writer != null
        && writer.keepsOthersWaiting()) {
      expire("it kept another session from writing to local tables");
    }
  }

  private Optional<OpenTransaction> holder() {
    return executor
        .transactions()
        .ifOpen()
        .filter(open -> open.tables() != null || open.holdsSources());
  }

  private void expire(String why) {
    AccioException reason =
        new AccioException(
                ErrorCode.IDLE_IN_TRANSACTION,
                "The transaction was idle, and has been rolled back because " + why + ".")
            .withHint("End it with ROLLBACK or connect again, and then run it without pausing.");
    EventLog.info(reason.problem());
    try {
      executor.transactions().expire(reason);
    } finally {
      executor.session().activity().terminate(reason);
    }
  }
}
