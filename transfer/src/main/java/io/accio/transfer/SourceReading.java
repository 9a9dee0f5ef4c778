package io.accio.transfer;

import io.accio.catalog.SourceRoutine;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.source.Source;
import io.accio.transfer.PartQueue.Part;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** One query's reading of one source, in one snapshot. */
final class SourceReading {
  private final Source source;
  private final Reader reader;
  private final List<FetchProgress> fetches;
  private final BufferAllocator allocator;
  private final Cancellation stop;
  private final Executor threads;

  /**
   * The query's end does not wait for these, as a pooler or a server that hangs may keep them
   * waiting.
   */
  private final Executor background;

  private final PartQueue queue;

  /** Ends the wait of helpers whose connections are still being opened. */
  private final Cancellation noMoreWork = new Cancellation();

  private volatile @Nullable String snapshot;
  private volatile Reader.@Nullable Transaction first;

  SourceReading(
      Source source,
      Reader reader,
      List<FetchProgress> fetches,
      BufferAllocator allocator,
      Cancellation stop,
      Executor threads,
      Executor background) {
    this.source = source;
    this.reader = reader;
    this.fetches = fetches;
    this.allocator = allocator;
    this.stop = stop;
    this.threads = threads;
    this.background = background;
    this.queue = new PartQueue(fetches.size(), parallelism());
    stop.onCancel(queue::stop);
  }

  /**
   * Waits for the first connection, and then reads on other threads.
   *
   * @param begun called once the tables are locked and checked, after which {@link #submit} works
   */
  void start(FirstConnection.Lender lender, Runnable begun) {
    FirstConnection lent =
        lender.lend(source, reader, fetches.stream().map(FetchProgress::fetch).toList(), stop);
    threads.execute(() -> use(lent.connection(), lent.reader(), borrowed -> lead(borrowed, begun)));
  }

  /** Queues a fetch whose turn has come. */
  void submit(FetchProgress progress) {
    Fetch fetch = progress.fetch();
    List<String> statements = fetch.statements().decide(snapshot != null);
    ReadTask.Form form = ReadTask.Form.of(fetch.tables(), statements.size());
    queue.add(
        progress,
        statements.stream()
            .map(
                sql ->
                    new ReadTask(
                        source.name(), sql, snapshot, fetch.columns(), form, fetch.timeZone()))
            .toList());
    if (statements.isEmpty()) {
      progress.finish();
    }
    recruit();
  }

  /** The first connection holds every lock that the others do, and for longer. */
  LockWaiters lockWaiters() {
    Reader.Transaction holder = first;
    if (holder == null) {
      return LockWaiters.UNKNOWN;
    }
    try (Connection asker = spareConnection().orElse(null)) {
      return asker == null ? LockWaiters.UNKNOWN : holder.lockWaiters(asker);
    } catch (SQLException e) {
      return LockWaiters.UNKNOWN;
    }
  }

  /** A read that waits for its consumer leaves a connection on which to ask who waits for it. */
  private int parallelism() {
    int wanted = source.config().partition().maxParallelism();
    return fetches.stream().anyMatch(each -> each.fetch().destination().waitsForConsumer())
        ? Math.min(wanted, Math.max(2, source.config().pooledConnections() - 1))
        : wanted;
  }

  private interface Work {
    void run(CancellableTransaction borrowed) throws SQLException, InterruptedException;
  }

  /**
   * A failure is reported before the connection is given back, so that its statement is interrupted
   * too.
   */
  private void use(Connection connection, Reader reader, Work work) {
    CancellableTransaction borrowed = null;
    try {
      borrowed = new CancellableTransaction(source, connection, reader, stop, background);
      work.run(borrowed);
    } catch (SQLException e) {
      stop.cancel(source.failure(e));
    } catch (InterruptedException | RuntimeException | Error e) {
      if (e instanceof AccioException known && known.code() == ErrorCode.STALE_PLAN) {
        tables().forEach(source::forget);
      }
      stop.fail(e);
      if (e instanceof Error && borrowed != null) {
        borrowed.distrust();
      }
    } finally {
      if (borrowed != null) {
        borrowed.close();
      }
    }
  }

  private void lead(CancellableTransaction borrowed, Runnable begun)
      throws SQLException, InterruptedException {
    try {
      int helpers = source.config().pooledConnections() - 1;
      boolean share = helpers > 0 && (fetches.size() > 1 || fetches.get(0).fetch().split());
      List<Table> tables = tables();
      snapshot = borrowed.transaction().begin(tables, share).orElse(null);
      checkUnchanged(
          source,
          borrowed.connection(),
          tables,
          fetches.stream().flatMap(each -> each.fetch().routines().stream()).toList());
      first = borrowed.transaction();
      queue.allowHelpers(snapshot == null ? 0 : helpers);
      begun.run();
      for (Part part = queue.take(); part != null; part = queue.take()) {
        read(borrowed, part);
      }
    } finally {
      noMoreWork.cancel();
    }
  }

  /** Rows arrive without their types, so only this keeps an altered table from being misread. */
  static void checkUnchanged(
      Source source, Connection connection, List<Table> tables, List<SourceRoutine> routines)
      throws SQLException {
    List<SourceRoutine> unchecked = routines;
    for (Table table : tables) {
      if (table.form() == Table.Form.NATIVE_QUERY) {
        continue;
      }
      boolean unchanged =
          unchecked.isEmpty()
              ? source.catalog().isUnchanged(connection, table.declared())
              : source
                  .catalog()
                  .routines()
                  .orElseThrow()
                  .areUnchanged(connection, table.declared(), unchecked);
      if (!unchanged) {
        unchecked.forEach(source::forgetRoutine);
        throw new TablesChangedException(List.of(table));
      }
      unchecked = List.of();
    }
  }

  private List<Table> tables() {
    return fetches.stream().flatMap(each -> each.fetch().tables().stream()).distinct().toList();
  }

  private void recruit() {
    for (int recruits = queue.recruit(); recruits > 0; recruits--) {
      background.execute(() -> spareConnection().ifPresentOrElse(this::enlist, queue::arrive));
    }
  }

  /**
   * The first connection waits for those that are joining. So one counts as that only when it has a
   * session: a pooler may have none but the first's.
   */
  private void enlist(Connection spare) {
    try {
      reader.reserveSession(spare);
      if (queue.mayJoin()) {
        threads.execute(() -> use(spare, reader, this::help));
        return;
      }
    } catch (SQLException | RejectedExecutionException ignored) {
      // The first connection can finish alone, or Accio is being closed.
    }
    queue.arrive();
    try {
      spare.close();
    } catch (SQLException ignored) {
      // The pool has its place back either way.
    }
  }

  private Optional<Connection> spareConnection() {
    try {
      return noMoreWork.interruptibly(source::spareConnection);
    } catch (AccioException tooLate) {
      return Optional.empty();
    }
  }

  private void help(CancellableTransaction borrowed) {
    boolean useful = join(borrowed);
    queue.arrive();
    while (useful) {
      Part part = queue.poll();
      useful = part != null && read(borrowed, part);
    }
  }

  private boolean join(CancellableTransaction borrowed) {
    try {
      borrowed.transaction().join(Objects.requireNonNull(snapshot));
      queue.joined(true);
      return true;
    } catch (SQLException e) {
      // A balancer may have led this connection to another server. The first can finish alone.
      EventLog.ignored("A further connection could not join a read", e);
      queue.joined(false);
      return false;
    }
  }

  private boolean read(CancellableTransaction borrowed, Part part) {
    recruit();
    part.fetch().startOn(borrowed);
    try {
      if (!borrowed.transaction().read(part.task(), new CountingSink(part.fetch()))) {
        queue.handBack(part);
        return false;
      }
    } catch (SQLException e) {
      throw part.task().failure(source, e);
    }
    // Some databases end an interrupted statement as if it had no more rows.
    stop.check();
    if (queue.complete(part)) {
      part.fetch().finish();
    }
    return true;
  }

  private final class CountingSink implements BatchSink {
    private final FetchProgress progress;

    CountingSink(FetchProgress progress) {
      this.progress = progress;
    }

    @Override
    public BufferAllocator allocator() {
      return allocator;
    }

    @Override
    public void accept(ArrowRecordBatch batch, long bytes) {
      progress.count(batch.getLength(), bytes);
      progress.fetch().destination().accept(batch);
      stop.check();
    }
  }
}
