package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.Pushdown;
import io.accio.transfer.Cancellation;
import io.accio.transfer.Fetch;
import io.accio.transfer.Transfer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** Hands the only pushdown's batches to the caller, and holds its readers back to the same pace. */
final class PassThrough implements Answer, Fetch.Destination {
  private static final int CAPACITY = 4;

  private final Cancellation stop;
  private final Deque<ArrowRecordBatch> batches = new ArrayDeque<>();
  private boolean finished;

  PassThrough(Cancellation stop) {
    this.stop = stop;
    stop.onCancel(this::wake);
  }

  @Override
  public Fetch.Destination destination(Pushdown pushdown) {
    return this;
  }

  @Override
  public synchronized void accept(ArrowRecordBatch batch) {
    batches.add(batch);
    notifyAll();
    while (batches.size() > CAPACITY) {
      pause();
    }
  }

  @Override
  public synchronized void finish() {
    finished = true;
    notifyAll();
  }

  @Override
  public @Nullable ArrowRecordBatch next(Transfer transfer) {
    ArrowRecordBatch batch = take();
    if (batch == null) {
      transfer.await();
    }
    return batch;
  }

  @Override
  public synchronized void close() {
    batches.forEach(ArrowRecordBatch::close);
    batches.clear();
  }

  private synchronized @Nullable ArrowRecordBatch take() {
    while (batches.isEmpty() && !finished) {
      pause();
    }
    notifyAll();
    return batches.poll();
  }

  private synchronized void wake() {
    notifyAll();
  }

  @SuppressWarnings("WaitNotInLoop") // Both callers loop.
  private void pause() {
    stop.check();
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AccioException(ErrorCode.CANCELLED, "The query's thread was interrupted.");
    }
  }
}
