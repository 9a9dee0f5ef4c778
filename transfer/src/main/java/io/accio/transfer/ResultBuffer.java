package io.accio.transfer;

import io.accio.config.AccioException;
import io.accio.source.duckdb.SpillFolder;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * The batches between a source and a consumer that takes them at its own pace. It holds the source
 * back once a few wait in memory, until a {@link SlowConsumerGuard} has it spill the rest.
 */
public final class ResultBuffer implements AutoCloseable {
  private static final int BATCHES_IN_MEMORY = 4;
  private static final long BYTES_PER_FILE = 64 << 20;
  private static final int MOST_FILES = 16;
  private static final long GLANCE_MILLIS = 50;

  private final BufferAllocator allocator;
  private final Cancellation stop;
  private final long bytesPerFile;

  /** These are older than any in the files. */
  private final Deque<ArrowRecordBatch> inMemory = new ArrayDeque<>();

  /** A file's room comes back only when all of it has been read, so there are several. */
  private final Deque<BatchSpool> files = new ArrayDeque<>();

  private @Nullable SpillFolder folder;
  private int filesMade;
  private int producersWaiting;
  private boolean consumerWaiting;
  private boolean overflowed;
  private boolean complete;
  private volatile boolean read;

  public ResultBuffer(BufferAllocator allocator, Cancellation stop) {
    this(allocator, stop, BYTES_PER_FILE);
  }

  ResultBuffer(BufferAllocator allocator, Cancellation stop, long bytesPerFile) {
    this.allocator = allocator;
    this.stop = stop;
    this.bytesPerFile = bytesPerFile;
    stop.onCancel(this::wake);
  }

  /** Takes over a batch, even if it throws, and waits until there is room for it. */
  public synchronized void add(ArrowRecordBatch batch) {
    producersWaiting++;
    try {
      while (!store(batch)) {
        pause(0);
      }
      notifyAll();
    } catch (RuntimeException | Error e) {
      batch.close();
      throw e;
    } finally {
      producersWaiting--;
    }
  }

  /** Notes that no more batches will come. */
  public synchronized void finish() {
    complete = true;
    notifyAll();
  }

  public synchronized boolean isComplete() {
    return complete;
  }

  /**
   * Waits for the oldest batch and hands it over; null at the end.
   *
   * @param check runs now and then during the wait, which it may end by throwing
   */
  public synchronized @Nullable ArrowRecordBatch take(Runnable check) {
    consumerWaiting = true;
    try {
      ArrowRecordBatch batch = poll();
      while (batch == null && !complete) {
        check.run();
        pause(GLANCE_MILLIS);
        batch = poll();
      }
      return batch;
    } finally {
      consumerWaiting = false;
      read = true;
      notifyAll();
    }
  }

  /** Notes that the consumer is still at work on its batch. Cheap enough for every row. */
  public void noteRead() {
    if (!read) {
      read = true;
    }
  }

  /** Spills the rest at once; false if the source has to wait for the consumer all the same. */
  public synchronized boolean stopWaiting() {
    spill();
    return !overflowed || !holdsSourceBack();
  }

  /** Called when no thread adds or takes any more. */
  @Override
  public synchronized void close() {
    complete = true;
    try (SpillFolder unused = folder) {
      inMemory.forEach(ArrowRecordBatch::close);
      files.forEach(BatchSpool::close);
    } finally {
      inMemory.clear();
      files.clear();
      folder = null;
    }
  }

  /** Whether the consumer has shown life since this was last asked. */
  synchronized boolean wasRead() {
    boolean since = read;
    read = false;
    return since || consumerWaiting;
  }

  synchronized boolean holdsSourceBack() {
    return producersWaiting > 0;
  }

  /** Whether the source has had to wait even for the files. */
  synchronized boolean hasOverflowed() {
    return overflowed;
  }

  /** From now on, puts what has no room in memory into files. */
  synchronized void spill() {
    if (folder == null && !complete && !overflowed) {
      try {
        folder = SpillFolder.create();
      } catch (AccioException noTemporaryFolder) {
        overflowed = true;
      }
      notifyAll();
    }
  }

  private boolean store(ArrowRecordBatch batch) {
    if (files.isEmpty() && inMemory.size() < BATCHES_IN_MEMORY) {
      return inMemory.add(batch);
    }
    if (folder == null) {
      return false;
    }
    if (files.isEmpty() || files.getLast().isFull()) {
      Path path = folder.path();
      // The rest of the disk is for others.
      long half = (path.toFile().getUsableSpace() + files.size() * bytesPerFile) / 2;
      if (files.size() >= Math.min(MOST_FILES, half / bytesPerFile)) {
        overflowed = true;
        return false;
      }
      Path file = path.resolve("batches-" + ++filesMade);
      files.add(new BatchSpool(() -> file, bytesPerFile, allocator));
    }
    files.getLast().add(batch);
    return true;
  }

  private @Nullable ArrowRecordBatch poll() {
    ArrowRecordBatch batch = inMemory.poll();
    while (batch == null && !files.isEmpty()) {
      batch = files.getFirst().poll();
      if (batch == null) {
        files.remove().close();
        notifyAll();
      }
    }
    return batch;
  }

  private synchronized void wake() {
    notifyAll();
  }

  @SuppressWarnings("WaitNotInLoop") // Both callers loop.
  private void pause(long millis) {
    stop.check();
    try {
      wait(millis);
    } catch (InterruptedException e) {
      throw Cancellation.interrupted();
    }
  }
}
