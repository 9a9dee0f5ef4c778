package io.accio.transfer;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Phaser;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The fetches of one query, running. Each source is read in one snapshot, and fetches that do not
 * depend on each other run at once. The first failure fires the cancellation, which stops the rest.
 */
public final class Transfer implements AutoCloseable {
  private final Map<String, FetchProgress> fetches = new LinkedHashMap<>();
  private final Map<String, SourceReading> readings = new ConcurrentHashMap<>();
  private final Cancellation stop;
  private final Executor threads;

  /** Has one party for each running task, and one for {@link #close}. */
  private final Phaser tasks = new Phaser(1);

  private final CompletableFuture<Void> ended;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  /**
   * Starts to read. It waits for each source's first connection on the caller's thread, so that
   * queries have no more threads than connections. A failure is thrown by {@link #await}.
   *
   * @param plan each fetch after those that it depends on
   * @param stop a cancellation that serves this query alone
   * @param threads must start every task without waiting for another to end
   */
  public Transfer(
      List<Fetch> plan,
      Readers readers,
      BufferAllocator allocator,
      Cancellation stop,
      Executor threads) {
    this.stop = stop;
    this.threads = threads;
    for (Fetch fetch : plan) {
      if (!fetches.keySet().containsAll(fetch.dependsOn())
          || fetches.put(fetch.name(), new FetchProgress(fetch)) != null) {
        throw new AccioException(
            ErrorCode.INTERNAL,
            "The plan repeats " + fetch.name() + " or lists it before one that it depends on.");
      }
    }
    this.ended = whenEnded(List.copyOf(fetches.keySet()));
    stop.onCancel(() -> stopped.complete(null));
    tasks.register();
    run(() -> startSources(readers, allocator));
  }

  /** In the order of the plan. */
  public List<FetchProgress> progress() {
    return List.copyOf(fetches.values());
  }

  /** Waits until every destination has all its rows, or throws the first failure. */
  public void await() {
    await(ended);
  }

  /** Asks a source, on a spare connection, who is waiting for its reading. */
  public LockWaiters lockWaiters(String source) {
    SourceReading reading = readings.get(source);
    return reading == null ? LockWaiters.UNKNOWN : reading.lockWaiters();
  }

  /** Stops what still runs, and waits until every connection has been given back. */
  @Override
  public void close() {
    if (!ended.isDone()) {
      stop.cancel();
    }
    tasks.arriveAndAwaitAdvance();
  }

  /** Every query takes its connections in the order of the names, so none can deadlock. */
  private void startSources(Readers readers, BufferAllocator allocator) {
    Map<String, List<FetchProgress>> bySource = new TreeMap<>();
    for (FetchProgress each : fetches.values()) {
      bySource.computeIfAbsent(each.fetch().source(), name -> new ArrayList<>()).add(each);
    }
    boolean dependent =
        fetches.values().stream().anyMatch(each -> !each.fetch().dependsOn().isEmpty());
    bySource.forEach(
        (name, own) -> {
          Source source = readers.source(name);
          SourceReading reading =
              new SourceReading(
                  source, readers.reader(source), own, allocator, stop, this::execute, threads);
          readings.put(name, reading);
          CompletableFuture<Void> begun = new CompletableFuture<>();
          reading.start(
              readers.lender(),
              () -> {
                begun.complete(null);
                own.forEach(fetch -> submitInTurn(fetch, reading));
              });
          if (dependent) {
            // One source's locks are then held while we wait for another's: they need an order too.
            await(begun);
          }
        });
  }

  private void submitInTurn(FetchProgress progress, SourceReading reading) {
    List<String> dependencies = progress.fetch().dependsOn();
    if (dependencies.isEmpty()) {
      reading.submit(progress);
    } else {
      var unused = whenEnded(dependencies).thenRun(() -> execute(() -> reading.submit(progress)));
    }
  }

  private CompletableFuture<Void> whenEnded(List<String> names) {
    return CompletableFuture.allOf(
        fetches.values().stream()
            .filter(each -> names.contains(each.fetch().name()))
            .map(FetchProgress::ended)
            .toArray(CompletableFuture<?>[]::new));
  }

  private void await(CompletableFuture<Void> event) {
    try {
      CompletableFuture.anyOf(event, stopped).get();
    } catch (InterruptedException | ExecutionException e) {
      throw stop.fail(e);
    }
    stop.check();
  }

  private void execute(Runnable task) {
    tasks.register();
    try {
      threads.execute(() -> run(task));
    } catch (RuntimeException | Error e) {
      tasks.arriveAndDeregister();
      throw e;
    }
  }

  private void run(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      stop.fail(e);
    } finally {
      tasks.arriveAndDeregister();
    }
  }
}
