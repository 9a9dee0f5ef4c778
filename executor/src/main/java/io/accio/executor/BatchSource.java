package io.accio.executor;

import java.time.Duration;
import java.util.List;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** What lies behind a {@link ResultStream}: a running plan or a subscription. */
public interface BatchSource extends AutoCloseable {
  /** Waits until it is ready to be read, or throws what keeps it from that. */
  void start();

  /** The rows that it has at hand once it has started, which may be fewer than it will give. */
  default int rowsReady() {
    return 0;
  }

  /** Waits for the next batch and hands it over; null at the end. */
  @Nullable ArrowRecordBatch next();

  /** False if {@link #next} would wait for something that has not yet happened. */
  default boolean isReady() {
    return true;
  }

  /** Notes that its reader has gone on to another row of the batch, and so has not paused. */
  default void noteRead() {}

  /** Ends it because of a failure in its reader's thread, and gives the error to throw. */
  RuntimeException fail(Throwable failure);

  default List<FetchStatistics> statistics() {
    return List.of();
  }

  /** How long it has waited for its turn at the memory. */
  default Duration waited() {
    return Duration.ZERO;
  }

  /** Any thread may call it, also while another waits. */
  @Override
  void close();
}
