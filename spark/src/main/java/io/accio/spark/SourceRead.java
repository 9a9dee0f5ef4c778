package io.accio.spark;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.accio.transfer.BatchSink;
import io.accio.transfer.Cancellation;
import io.accio.transfer.SourceTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * A task's read of a source. Readers push their rows and Spark pulls them, so it runs on a thread
 * of its own, a few batches ahead. It holds a connection only during its turn.
 */
final class SourceRead implements Batches {
  private static final int AHEAD = 4;
  private static final long GLANCE_MILLIS = 50;

  private final ReadOrder order;
  private final BufferAllocator allocator;
  private final TaskContext task = TaskContext.get();
  private final Cancellation stop = new Cancellation();
  private final List<Tallies.Count> counts = new ArrayList<>();
  private final BlockingQueue<Delivered> ready = new ArrayBlockingQueue<>(AHEAD);

  private @Nullable Thread reader;
  private boolean ended;

  /** One with no batch marks the end. */
  private record Delivered(Optional<Batch> batch) {}

  SourceRead(ReadOrder order, BufferAllocator allocator) {
    this.order = order;
    this.allocator = allocator;
  }

  static Thread start(Runnable work) {
    Thread thread = new Thread(work, "accio-read");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  @Override
  public @Nullable Batch next() {
    if (reader == null) {
      reader = start(this::run);
    }
    while (true) {
      task.killTaskIfInterrupted();
      stop.check();
      Optional<Batch> next = poll();
      if (next.isPresent() || ended) {
        return next.orElse(null);
      }
    }
  }

  @Override
  public void close() {
    stop.cancel();
    if (reader != null) {
      Uninterruptibles.joinUninterruptibly(reader);
    }
    ready.forEach(left -> left.batch().ifPresent(batch -> batch.rows().close()));
    ready.clear();
  }

  private Optional<Batch> poll() {
    try {
      Delivered next = ended ? null : ready.poll(GLANCE_MILLIS, MILLISECONDS);
      ended |= next != null && next.batch().isEmpty();
      return next == null ? Optional.empty() : next.batch();
    } catch (InterruptedException e) {
      throw stop.fail(e);
    }
  }

  private void run() {
    try {
      Turnstile.Visit visit = order.turnstile().visit(task);
      boolean blocked = false;
      try {
        blocked = !read(stop.interruptibly(visit::enter));
      } finally {
        visit.leave(blocked, counts);
      }
      offer(Optional.empty());
    } catch (Throwable e) {
      stop.fail(e);
    }
  }

  private boolean read(Access access) {
    try (access;
        SourceTransaction transaction =
            new SourceTransaction(
                access.readers(), order.turnstile().source(), stop, SourceRead::start)) {
      String snapshot = order.snapshot();
      if (snapshot == null) {
        transaction.begin(order.tables(), false);
      } else {
        transaction.join(snapshot);
      }
      List<ReadOrder.Statement> statements = order.statements();
      for (int i = 0; i < statements.size(); i++) {
        Delivery delivery = new Delivery(i);
        if (!transaction.read(statements.get(i).task(), delivery)) {
          return false;
        }
        counts.add(delivery.count(statements.get(i).part()));
      }
      return true;
    }
  }

  private void offer(Optional<Batch> batch) {
    try {
      while (!ready.offer(new Delivered(batch), GLANCE_MILLIS, MILLISECONDS)) {
        stop.check();
      }
    } catch (InterruptedException | RuntimeException e) {
      batch.ifPresent(untaken -> untaken.rows().close());
      throw stop.fail(e);
    }
  }

  private final class Delivery implements BatchSink {
    private final int statement;
    private final Stopwatch time = Stopwatch.createStarted();
    private long allRows;
    private long allBytes;

    Delivery(int statement) {
      this.statement = statement;
    }

    @Override
    public BufferAllocator allocator() {
      return allocator;
    }

    @Override
    public void accept(ArrowRecordBatch batch, long bytes) {
      allRows += batch.getLength();
      allBytes += bytes;
      offer(Optional.of(new Batch(statement, batch)));
      stop.check();
    }

    Tallies.Count count(Tallies.Part part) {
      return new Tallies.Count(part, allRows, allBytes, time.elapsed());
    }
  }
}
