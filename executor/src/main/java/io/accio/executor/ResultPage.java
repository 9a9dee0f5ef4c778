package io.accio.executor;

import static java.util.Objects.requireNonNull;

import io.accio.transfer.Cancellation;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * The next rows of a result that is read in parts, as a cursor's is. Closing it leaves that result
 * open, and cancelling it cancels that result.
 */
public final class ResultPage implements BatchSource {
  private final ResultStream whole;
  private final BufferAllocator allocator;
  private final Cancellation stop;
  private final Cancellation.Registration link;
  private final long size;
  private final boolean waits;
  private final AtomicLong taken = new AtomicLong();
  private volatile boolean last;
  private volatile boolean waiting;

  /**
   * @param size the most rows that it gives
   * @param waits whether it waits for changes even when it has given a row
   * @param wholeStop what cancels the whole result
   */
  public ResultPage(
      ResultStream whole,
      Cancellation wholeStop,
      long size,
      boolean waits,
      BufferAllocator allocator,
      Cancellation stop) {
    this.whole = whole;
    this.size = size;
    this.waits = waits;
    this.allocator = allocator;
    this.stop = stop;
    this.link = stop.onCancel(() -> wholeStop.cancel(requireNonNull(stop.reason())));
  }

  /** How many rows it has given so far. */
  public long taken() {
    return taken.get();
  }

  /** Whether it has met the end of the whole result. */
  public boolean isLast() {
    return last;
  }

  @Override
  public void start() {}

  @Override
  public @Nullable ArrowRecordBatch next() {
    stop.check();
    if (last || taken() == size || (!waits && taken() > 0 && !whole.cursor().isReady())) {
      return null;
    }
    ArrowRecordBatch batch;
    waiting = true;
    try {
      batch = whole.cursor().take(size - taken(), allocator);
    } finally {
      waiting = false;
    }
    if (batch == null) {
      last = true;
    } else {
      taken.addAndGet(batch.getLength());
    }
    return batch;
  }

  @Override
  public RuntimeException fail(Throwable failure) {
    return stop.fail(failure);
  }

  @Override
  public void close() {
    // Nothing else would wake a reader who waits for the whole result.
    if (waiting) {
      stop.cancel();
    }
    link.close();
  }
}
