package io.accio.executor;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.PlanColumn;
import io.accio.core.RewritePlan;
import io.accio.transfer.Cancellation;
import io.accio.types.SqlType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.TransferPair;
import org.jspecify.annotations.Nullable;

/**
 * A source of batches as its caller sees it. The current batch is read and freed under this
 * object's lock, so that a close from another thread cannot pull its memory from under the cursor.
 */
public final class ResultStream implements AutoCloseable {
  private final RewritePlan plan;
  private final Duration planning;
  private final BatchSource source;
  private final Consumer<ResultStream> onClose;
  private final Batches batches;
  private final Batches storedBatches;
  private final Cursor cursor = new Cursor();
  private volatile WaitLimit waits =
      new WaitLimit(Duration.ZERO, Duration.ZERO, new Cancellation());
  private final AtomicReference<@Nullable EndListener> endListener = new AtomicReference<>();
  private final AtomicLong rowsGiven = new AtomicLong();
  private volatile boolean read;
  private volatile boolean waitingForRows;
  private volatile boolean closed;
  private volatile UnaryOperator<AccioException> reporting = UnaryOperator.identity();
  private Runnable afterClose = () -> {};

  /** Is told once, when the last row has been read, a read has failed or the stream is closed. */
  public interface EndListener {
    void ended(boolean whole, @Nullable Throwable failure);
  }

  ResultStream(
      RewritePlan plan,
      Duration planning,
      BatchSource source,
      BufferAllocator allocator,
      Consumer<ResultStream> onClose) {
    this.plan = plan;
    this.planning = planning;
    this.source = source;
    this.onClose = onClose;
    this.batches =
        new Batches(
            ArrowSchemas.answer(plan.columns()),
            allocator,
            batch -> withDecimals(batch, allocator));
    this.storedBatches =
        new Batches(ArrowSchemas.stored(plan.columns()), allocator, UnaryOperator.identity());
  }

  /** The rows that it had at hand when it started, which may be fewer than it will give. */
  public int rowsReady() {
    return source.rowsReady();
  }

  public List<PlanColumn> columns() {
    return plan.columns();
  }

  public RewritePlan plan() {
    return plan;
  }

  public ArrowReader batches() {
    return batches;
  }

  /** Applies to each later wait for rows. */
  public void limitWaits(WaitLimit limit) {
    waits = limit;
  }

  /** Whether its caller has taken or waited for a row since this was last asked. */
  public boolean wasRead() {
    boolean since = read;
    read = false;
    return since || waitingForRows;
  }

  public boolean isClosed() {
    return closed;
  }

  /** Decides what the reader is told of each later failure. */
  public void reportFailuresAs(UnaryOperator<AccioException> report) {
    reporting = report;
  }

  /** Runs an action once it has been closed. */
  public synchronized void whenClosed(Runnable action) {
    Runnable earlier = afterClose;
    afterClose =
        () -> {
          earlier.run();
          action.run();
        };
    if (closed) {
      action.run();
    }
  }

  public Cursor cursor() {
    return cursor;
  }

  public Duration planning() {
    return planning;
  }

  /** How long it has waited for its turn at the memory. */
  public Duration waiting() {
    return source.waited();
  }

  public List<FetchStatistics> fetches() {
    return source.statistics();
  }

  /** The rows of the batches that its reader has begun. */
  public long rowsGiven() {
    return rowsGiven.get();
  }

  public void onEnd(EndListener listener) {
    endListener.set(listener);
  }

  @Override
  public void close() {
    source.close();
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      try {
        batches.close(false);
        storedBatches.close(false);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        end(false, null);
        onClose.accept(this);
        afterClose.run();
      }
    }
  }

  private void end(boolean whole, @Nullable Throwable failure) {
    EndListener listener = endListener.getAndSet(null);
    if (listener != null) {
      listener.ended(whole, failure);
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new AccioException(ErrorCode.CANCELLED, "The query's result has been closed.");
    }
  }

  /** A failure ends the answer, or reading on would skip the batch. */
  private ArrowRecordBatch withDecimals(ArrowRecordBatch batch, BufferAllocator allocator) {
    try {
      return DecimalBatches.convert(plan.columns(), batch, allocator);
    } catch (RuntimeException | OutOfMemoryError e) {
      throw source.fail(e);
    }
  }

  private final class Batches extends BatchReader {
    private final UnaryOperator<ArrowRecordBatch> conversion;
    private boolean begun;

    Batches(Schema schema, BufferAllocator allocator, UnaryOperator<ArrowRecordBatch> conversion) {
      super(schema, allocator);
      this.conversion = conversion;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      synchronized (ResultStream.this) {
        checkOpen();
        try {
          return super.loadNextBatch();
        } catch (AccioException e) {
          throw reporting.apply(e);
        }
      }
    }

    @Override
    protected @Nullable ArrowRecordBatch nextBatch() {
      try {
        ArrowRecordBatch batch = awaitBatch();
        if (batch == null) {
          end(true, null);
        } else {
          rowsGiven.addAndGet(batch.getLength());
        }
        return batch;
      } catch (RuntimeException e) {
        end(false, e);
        throw e;
      }
    }

    private @Nullable ArrowRecordBatch awaitBatch() {
      ArrowRecordBatch batch;
      waitingForRows = true;
      try {
        batch = waits.await(source::next);
      } finally {
        read = true;
        waitingForRows = false;
      }
      // The first rows were ready in time, however late the caller has come for them.
      if (batch != null && begun) {
        waits.expireIfLate();
      }
      begun = true;
      return batch == null ? null : conversion.apply(batch);
    }

    @Override
    protected void closeReadSource() {
      ResultStream.this.close();
    }
  }

  /** Takes the first rows of a range, and gives the one after them. */
  public interface RowRangeReader {
    int read(List<FieldVector> vectors, int from, int to);
  }

  /** Reads the rows one by one, with every digit of their numerics. */
  public final class Cursor {
    private List<FieldVector> vectors = List.of();
    private int size;
    private int row;

    public boolean next() {
      // A cancelled query ends at once, and not when its batch is used up.
      waits.cancellation().check();
      synchronized (ResultStream.this) {
        checkOpen();
        source.noteRead();
        if (!read) {
          read = true;
        }
        row++;
        try {
          while (row >= size) {
            row = 0;
            size = 0;
            if (!storedBatches.loadNextBatch()) {
              return false;
            }
            vectors = storedBatches.getVectorSchemaRoot().getFieldVectors();
            size = storedBatches.getVectorSchemaRoot().getRowCount();
          }
          return true;
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }

    /** Moves on by as many rows of one batch as the reader takes; false at the end. */
    public boolean read(RowRangeReader reader) {
      synchronized (ResultStream.this) {
        if (!next()) {
          return false;
        }
        row = reader.read(vectors, row, size) - 1;
        return true;
      }
    }

    /** Whether there is a next row or an end, with no wait for something to happen. */
    boolean isReady() {
      synchronized (ResultStream.this) {
        return row + 1 < size || source.isReady();
      }
    }

    /** Hands over at least one of the next rows, and at most so many; null at the end. */
    @Nullable ArrowRecordBatch take(long most, BufferAllocator owner) {
      synchronized (ResultStream.this) {
        if (!next()) {
          return null;
        }
        int count = (int) Math.min(most, size - row);
        List<FieldVector> slices = new ArrayList<>();
        try {
          for (FieldVector vector : vectors) {
            TransferPair slice = vector.getTransferPair(owner);
            slices.add((FieldVector) slice.getTo());
            slice.splitAndTransfer(row, count);
          }
          row += count - 1;
          List<Field> fields = vectors.stream().map(FieldVector::getField).toList();
          return new VectorUnloader(new VectorSchemaRoot(fields, slices, count)).getRecordBatch();
        } finally {
          slices.forEach(FieldVector::close);
        }
      }
    }

    public @Nullable Object value(int column) {
      return read(column, StoredValues::value);
    }

    public @Nullable String text(int column) {
      return read(column, StoredValues::text);
    }

    private <T> @Nullable T read(int column, BiFunction<SqlType, Object, T> conversion) {
      try {
        Object stored = stored(column);
        return stored == null ? null : conversion.apply(plan.columns().get(column).type(), stored);
      } catch (OutOfMemoryError e) {
        throw source.fail(e);
      }
    }

    private @Nullable Object stored(int column) {
      synchronized (ResultStream.this) {
        checkOpen();
        if (row >= size) {
          throw new IllegalStateException("The cursor is not on a row.");
        }
        return StoredValues.read(plan.columns().get(column).type(), vectors.get(column), row);
      }
    }
  }
}
