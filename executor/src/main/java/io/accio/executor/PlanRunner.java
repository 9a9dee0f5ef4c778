package io.accio.executor;

import com.google.common.math.LongMath;
import io.accio.config.AccioException;
import io.accio.config.DaemonThreads;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.core.RewritePlan;
import io.accio.source.Sources;
import io.accio.source.duckdb.EmbeddedDuckDb;
import io.accio.transfer.BatchSpool;
import io.accio.transfer.Cancellation;
import io.accio.transfer.Readers;
import io.accio.transfer.arrow.ArrowMemory;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;

/** Runs plans, and owns what they share: DuckDB, Arrow's memory and the threads that read. */
public final class PlanRunner implements AutoCloseable {
  /** The part of memoryLimit that is for Arrow's batches is one in so many. DuckDB has the rest. */
  private static final int ARROW_PART = 8;

  private final Sources sources;
  private final Readers readers;
  private final LocalDatabase database;
  private final BufferAllocator memory;
  private final long spoolBytes;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(DaemonThreads.named("accio-query"));
  private final Set<ResultStream> open = new HashSet<>();
  private volatile Consumer<ResultStream> listener = result -> {};
  private boolean closed;

  public PlanRunner(Sources sources, LocalConfig config) {
    this.sources = sources;
    this.readers = new Readers(sources);
    long limit = config.memory();
    this.memory = ArrowMemory.newAllocator(limit / ARROW_PART);
    this.database = new LocalDatabase(config, limit - limit / ARROW_PART);
    this.spoolBytes = LongMath.saturatedMultiply(2, limit);
  }

  /**
   * Runs a plan once, and not its shortcut. Returns when the first rows are ready.
   *
   * @param readers its own {@link #readers}, or those of a transaction
   */
  public ResultStream run(
      RewritePlan plan,
      Readers readers,
      AdmissionQueue.Ticket ticket,
      Duration planning,
      Cancellation cancellation) {
    return stream(
        plan,
        planning,
        cancellation,
        (allocator, stop) ->
            new QueuedExecution(
                plan,
                ticket,
                pushdown -> sources.get(pushdown.source()).dialect() instanceof EmbeddedDuckDb,
                own -> new PlanExecution(plan, readers, database, ticket, allocator, own, threads),
                new BatchSpool(
                    () -> database.temporaryFile("answer-" + UUID.randomUUID()),
                    spoolBytes,
                    allocator),
                stop,
                threads));
  }

  /** Makes a result of a source of batches with the plan's columns, once that has started. */
  public ResultStream stream(
      RewritePlan plan,
      Duration planning,
      Cancellation cancellation,
      BiFunction<BufferAllocator, Cancellation, BatchSource> opener) {
    cancellation.check();
    // A failure stops this run alone: the caller's cancellation may serve another attempt.
    Cancellation stop = new Cancellation();
    BatchSource source;
    ResultStream result;
    synchronized (open) {
      if (closed) {
        throw new AccioException(ErrorCode.CANCELLED, "Accio has been closed.");
      }
      BufferAllocator allocator = memory.newChildAllocator("query", 0, Long.MAX_VALUE);
      source = opener.apply(allocator, stop);
      Cancellation.Registration link =
          cancellation.onCancel(() -> stop.cancel(Objects.requireNonNull(cancellation.reason())));
      result =
          new ResultStream(
              plan, planning, source, allocator, ended -> forget(ended, link, allocator));
      open.add(result);
    }
    try {
      listener.accept(result);
      source.start();
      return result;
    } catch (RuntimeException e) {
      result.close();
      throw e;
    }
  }

  /** The listener is told of each result before it starts, on the thread that has asked for it. */
  public void onOpen(Consumer<ResultStream> onlyListener) {
    listener = onlyListener;
  }

  public List<ResultStream> running() {
    synchronized (open) {
      return List.copyOf(open);
    }
  }

  public Sources sources() {
    return sources;
  }

  public Readers readers() {
    return readers;
  }

  public LocalDatabase database() {
    return database;
  }

  public BufferAllocator memory() {
    return memory;
  }

  public void startThread(Runnable task) {
    threads.execute(task);
  }

  /** The bytes of Arrow memory that queries hold. */
  public long arrowBytes() {
    return memory.getAllocatedMemory();
  }

  /** Ends the queries that are still open, and refuses any more. */
  public void endQueries() {
    List<ResultStream> results;
    synchronized (open) {
      closed = true;
      results = List.copyOf(open);
    }
    results.forEach(ResultStream::close);
  }

  @Override
  public void close() {
    try (memory;
        database) {
      endQueries();
    } finally {
      threads.shutdown();
    }
  }

  private void forget(
      ResultStream result, Cancellation.Registration link, BufferAllocator allocator) {
    try (allocator) {
      link.close();
    } finally {
      synchronized (open) {
        open.remove(result);
      }
    }
  }
}
