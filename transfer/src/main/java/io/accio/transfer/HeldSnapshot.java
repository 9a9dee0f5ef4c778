package io.accio.transfer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.host.ForwardingConnection;
import io.accio.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A transaction on one source that stays open between statements, and its connection. Queries and
 * their planning take turns at it. Each turn ends at a savepoint, so that a failure or a cancel
 * costs only that statement. Once the snapshot has ended, for whatever reason, every turn fails.
 */
final class HeldSnapshot {
  private static final long GLANCE_MILLIS = 20;
  private static final Duration WAIT_FOR_POOLER = Duration.ofSeconds(2);

  private final Source source;
  private final Reader reader;
  private final Connection pooled;

  /** Code that rolls this back does not end the snapshot. */
  private final Connection connection;

  private final Reader.Transaction transaction;
  private final Executor threads;

  /** Whoever releases the connection keeps the permit. */
  private final Semaphore permit = new Semaphore(1, true);

  private final AtomicReference<@Nullable String> ended = new AtomicReference<>();
  private final AtomicBoolean used = new AtomicBoolean();
  private volatile @Nullable Turn current;
  private volatile boolean begun;
  private volatile boolean everBegun;

  HeldSnapshot(Source source, Reader reader, Connection pooled, Executor threads)
      throws SQLException {
    this.source = source;
    this.reader = reader;
    this.pooled = pooled;
    this.threads = threads;
    this.connection =
        ForwardingConnection.of(
            pooled,
            Map.of(Connection::rollback, this::rollBack, Connection::commit, this::rollBack));
    this.transaction = reader.open(connection);
  }

  /** Takes over the connection, unless the source has no snapshot that can be held. */
  boolean hold() throws SQLException {
    if (!transaction.hold()) {
      transaction.close();
      return false;
    }
    source.onRecall(pooled, this::recall);
    return true;
  }

  Source source() {
    return source;
  }

  boolean isOpen() {
    return ended.get() == null;
  }

  /** Whether another may take its place, as no query has seen it. */
  boolean endedUnread() {
    return !isOpen() && !everBegun;
  }

  /** Whether a statement has had a turn since this was last asked. */
  boolean wasUsed() {
    return used.getAndSet(false) || current != null;
  }

  /** Waits until the reads of earlier statements have ended, which it hurries. */
  Turn take(List<Fetch> fetches, Cancellation stop) {
    try {
      while (!permit.tryAcquire(GLANCE_MILLIS, MILLISECONDS)) {
        stop.check();
        requireOpen();
        Turn earlier = current;
        if (earlier != null
            && !earlier.fetches.stream().allMatch(fetch -> fetch.destination().stopWaiting())) {
          throw new AccioException(
                  ErrorCode.OUT_OF_RESOURCES,
                  "An earlier result of this transaction is still reading source %s, and the rest of it is too large to set aside."
                      .formatted(source.name()))
              .withSource(source.name())
              .withHint("Read that result to its end, or close it.");
        }
      }
    } catch (InterruptedException e) {
      throw Cancellation.interrupted();
    }
    if (!isOpen()) {
      leave();
      requireOpen();
    }
    Turn turn = new Turn(fetches, stop);
    current = turn;
    return turn;
  }

  /** A turn as a connection, whose closing undoes what was done on it. */
  Connection forPlanning(Cancellation stop) {
    Turn turn = take(List.of(), stop);
    ConnectionCanceller canceller = canceller(stop, turn::interrupt);
    return ForwardingConnection.of(
        connection,
        Map.of(
            it -> it.setAutoCommit(false),
            () -> null,
            Connection::close,
            () -> {
              canceller.close();
              return turn.finish();
            }));
  }

  /** Who waits for its locks. The last session of a pooler counts as something waited for. */
  LockWaiters waiters() {
    LockWaiters answer = LockWaiters.UNKNOWN;
    if (!permit.tryAcquire()) {
      return answer;
    }
    boolean behindPooler = false;
    try {
      behindPooler = reader.isPooled(connection);
      answer = transaction.lockWaiters(connection);
    } catch (SQLException | RuntimeException e) {
      recover();
    } finally {
      leave();
    }
    if (answer == LockWaiters.UNKNOWN) {
      try (Connection asker = source.spareConnection().orElse(null)) {
        return asker == null ? answer : transaction.lockWaiters(asker);
      } catch (SQLException e) {
        return answer;
      }
    }
    return behindPooler
            && source.config().pooledConnections() > 1
            && !SourceTransaction.poolerHasSession(source, reader, WAIT_FOR_POOLER, threads)
        ? LockWaiters.SOME
        : answer;
  }

  /**
   * Gives the connection back, now or when the present turn is over.
   *
   * @param why completes "is gone, because"
   */
  void end(String why) {
    ended.compareAndSet(null, why);
    if (permit.tryAcquire()) {
      release();
    }
  }

  private void requireOpen() {
    if (!isOpen()) {
      throw SourceSnapshots.conflict(
              "This transaction's snapshot of source %s is gone, because %s."
                  .formatted(source.name(), ended.get()))
          .withSource(source.name());
    }
  }

  private void recall() {
    end("the source was changed or removed in the configuration");
    Turn turn = current;
    if (turn != null) {
      turn.stop.cancel(source.reconfigured());
    }
  }

  private void leave() {
    permit.release();
    if (!isOpen() && permit.tryAcquire()) {
      release();
    }
  }

  /** A server that hangs must not keep the transaction from ending. */
  private void release() {
    begun = false;
    Cancellation now = new Cancellation();
    now.cancel();
    try (pooled;
        ConnectionCanceller unused = canceller(now, () -> {})) {
      transaction.close();
    } catch (SQLException | RuntimeException e) {
      EventLog.ignored("A snapshot did not end cleanly", e);
      abort();
    }
  }

  private @Nullable Void rollBack() throws SQLException {
    if (begun) {
      transaction.rollBackToSavepoint();
    } else {
      pooled.rollback();
    }
    return null;
  }

  /** A cancel request that has come late may hit the first attempt. */
  private void recover() {
    for (int attempt = 0; attempt < 2 && begun; attempt++) {
      try {
        transaction.rollBackToSavepoint();
        return;
      } catch (SQLException | RuntimeException e) {
        EventLog.ignored("A snapshot could not go back to its savepoint", e);
      }
    }
    ended.compareAndSet(null, "it did not survive an earlier statement");
  }

  private @Nullable Void abort() {
    ended.compareAndSet(null, "its connection was lost");
    try {
      pooled.abort(threads);
    } catch (SQLException ignored) {
      // The pool has its place back either way.
    }
    return null;
  }

  private ConnectionCanceller canceller(Cancellation stop, ConnectionCanceller.Action interrupt) {
    return source.dialect().embedded(source.config())
        ? new ConnectionCanceller(stop, threads, interrupt)
        : new ConnectionCanceller(stop, threads, interrupt, this::abort);
  }

  /** One query's use of the snapshot, which lasts until its connection is closed. */
  final class Turn implements Reader.Transaction {
    private final List<Fetch> fetches;
    private final Cancellation stop;
    private final AtomicBoolean finished = new AtomicBoolean();
    private final Connection lent;

    private Turn(List<Fetch> fetches, Cancellation stop) {
      this.fetches = fetches;
      this.stop = stop;
      this.lent =
          ForwardingConnection.of(
              connection,
              Map.of(
                  Connection::close,
                  this::finish,
                  it -> it.abort(Runnable::run),
                  HeldSnapshot.this::abort));
    }

    Connection connection() {
      return lent;
    }

    @Override
    public Optional<String> begin(List<Table> tables, boolean share) throws SQLException {
      if (begun) {
        try {
          return transaction.extend(tables, share);
        } catch (TablesChangedException e) {
          throw redefined();
        }
      }
      Optional<String> id = transaction.begin(tables, share);
      transaction.savepoint();
      begun = true;
      everBegun = true;
      return id;
    }

    @Override
    public boolean read(ReadTask task, BatchSink sink) throws SQLException {
      try {
        return transaction.read(task, sink);
      } catch (TablesChangedException e) {
        throw redefined();
      }
    }

    @Override
    public boolean lacksSnapshot(Table table) throws SQLException {
      return transaction.lacksSnapshot(table);
    }

    @Override
    public LockWaiters lockWaiters(Connection asker) throws SQLException {
      return transaction.lockWaiters(asker);
    }

    @Override
    public void interrupt() throws SQLException {
      if (!source.cancel(pooled)) {
        transaction.interrupt();
      }
    }

    @Override
    public void close() throws SQLException {
      transaction.endRead();
    }

    private AccioException redefined() {
      String tables =
          fetches.stream()
              .flatMap(fetch -> fetch.tables().stream())
              .map(Table::toString)
              .distinct()
              .collect(joining(" or "));
      return SourceSnapshots.conflict(
              "Since this transaction took its snapshot of source %s, %s has been truncated, altered or replaced, or has gained or lost a partition."
                  .formatted(source.name(), tables))
          .withSource(source.name());
    }

    /** A query that has succeeded keeps its locks. */
    private @Nullable Void finish() {
      if (!finished.getAndSet(true)) {
        try (ConnectionCanceller unused = canceller(stop, () -> {})) {
          if (isOpen() && (fetches.isEmpty() || stop.reason() != null || !keep())) {
            recover();
          }
        } finally {
          used.set(true);
          current = null;
          leave();
        }
      }
      return null;
    }

    private boolean keep() {
      try {
        transaction.savepoint();
        return true;
      } catch (SQLException | RuntimeException e) {
        return false;
      }
    }
  }
}
