package io.accio.transfer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.accio.catalog.SourceRoutine;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * One connection's read-only transaction, for an engine that schedules reads itself rather than
 * through a {@link Transfer}. It serves one thread at a time.
 */
public final class SourceTransaction implements AutoCloseable {
  private static final Duration WAIT_FOR_POOLER = Duration.ofSeconds(1);

  private final Source source;
  private final Reader reader;
  private final Executor threads;
  private final Cancellation stop;
  private final CancellableTransaction borrowed;

  private interface Step<T> {
    T run(Reader.Transaction transaction) throws SQLException;
  }

  /**
   * Waits for a connection, and sends nothing yet.
   *
   * @param stop interrupts the work, and is fired by its first failure
   */
  public SourceTransaction(Readers readers, String source, Cancellation stop, Executor threads) {
    this.source = readers.source(source);
    this.stop = stop;
    this.reader = readers.reader(this.source);
    this.threads = threads;
    try {
      this.borrowed =
          new CancellableTransaction(
              this.source,
              stop.interruptibly(this.source::detachedConnection),
              reader,
              stop,
              threads);
    } catch (SQLException e) {
      throw this.source.failure(e);
    }
  }

  /**
   * Takes a snapshot in which the tables and routines are as described, or fails with {@link
   * ErrorCode#STALE_PLAN}.
   *
   * @return the snapshot's id, if that was asked for and others can join it
   */
  public Optional<String> begin(List<Table> tables, List<SourceRoutine> routines, boolean share) {
    try {
      return attempt(
          transaction -> {
            Optional<String> snapshot = transaction.begin(tables, share);
            SourceReading.checkUnchanged(source, borrowed.connection(), tables, routines);
            return snapshot;
          });
    } catch (TablesChangedException e) {
      tables.forEach(source::forget);
      throw e;
    }
  }

  /**
   * Whether another transaction can run while this one stays open. It would wait for ever if this
   * one had a pooler's last session.
   */
  public boolean leavesRoom() {
    return !attempt(transaction -> reader.isPooled(borrowed.connection()))
        || poolerHasSession(source, reader, WAIT_FOR_POOLER, threads);
  }

  /** Starts in the snapshot of another transaction, which must stay open while this one does. */
  public void join(String snapshot) {
    attempt(
        transaction -> {
          transaction.join(snapshot);
          return snapshot;
        });
  }

  /** See {@link Reader.Transaction#read}. */
  public boolean read(ReadTask task, BatchSink sink) {
    return attempt(
        transaction -> {
          try {
            return transaction.read(task, sink);
          } catch (SQLException e) {
            throw task.failure(source, e);
          }
        });
  }

  /** Whether another session is known to be waiting for this transaction. */
  public boolean isInTheWay() {
    return attempt(transaction -> transaction.lockWaiters(borrowed.connection()))
        == LockWaiters.SOME;
  }

  @Override
  public void close() {
    borrowed.close();
  }

  /** Whether a source's pooler gives one more connection a session in time. */
  static boolean poolerHasSession(Source source, Reader reader, Duration wait, Executor threads) {
    return CompletableFuture.supplyAsync(() -> findsSession(source, reader), threads)
        .completeOnTimeout(false, wait.toMillis(), MILLISECONDS)
        .join();
  }

  private static boolean findsSession(Source source, Reader reader) {
    try (Connection other = source.detachedConnection()) {
      reader.reserveSession(other);
      return true;
    } catch (SQLException | AccioException e) {
      return false;
    }
  }

  private <T> T attempt(Step<T> step) {
    try {
      T result = step.run(borrowed.transaction());
      // Some databases end an interrupted statement as if it had no more rows.
      stop.check();
      return result;
    } catch (SQLException e) {
      throw stop.fail(source.failure(e));
    } catch (AccioException e) {
      throw stop.fail(e);
    }
  }
}
