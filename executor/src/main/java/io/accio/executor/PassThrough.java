package io.accio.executor;

import io.accio.catalog.Table;
import io.accio.config.SourceConfig;
import io.accio.core.Pushdown;
import io.accio.transfer.Cancellation;
import io.accio.transfer.Fetch;
import io.accio.transfer.Readers;
import io.accio.transfer.ResultBuffer;
import io.accio.transfer.SlowConsumerGuard;
import io.accio.transfer.Transfer;
import java.util.concurrent.Executor;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** Hands the only pushdown's batches to the caller, as they come. */
final class PassThrough implements LocalStep, Fetch.Destination {
  private final SourceConfig source;
  private final ResultBuffer buffer;
  private final Cancellation stop;
  private final Executor threads;
  private boolean needsGuard;

  PassThrough(
      Pushdown only,
      Readers readers,
      BufferAllocator allocator,
      Cancellation stop,
      Executor threads) {
    this.source = readers.config(only.source());
    this.buffer = new ResultBuffer(allocator, stop);
    this.stop = stop;
    this.threads = threads;
    // Reading a file takes neither a lock nor a snapshot.
    this.needsGuard = only.tables().stream().noneMatch(table -> table.form() == Table.Form.FILE);
  }

  @Override
  public Fetch.Destination destination(Pushdown pushdown) {
    return this;
  }

  @Override
  public boolean waitsForConsumer() {
    return true;
  }

  @Override
  public boolean stopWaiting() {
    return buffer.stopWaiting();
  }

  @Override
  public void accept(ArrowRecordBatch batch) {
    buffer.add(batch);
  }

  @Override
  public void finish() {
    buffer.finish();
  }

  @Override
  public @Nullable ArrowRecordBatch next(Transfer transfer) {
    ArrowRecordBatch batch = buffer.take(stop::check);
    if (batch == null) {
      transfer.await();
    } else if (needsGuard && !buffer.isComplete()) {
      needsGuard = false;
      SlowConsumerGuard.start(
          buffer, source, () -> transfer.lockWaiters(source.name()), stop, threads);
    }
    return batch;
  }

  @Override
  public void noteRead() {
    buffer.noteRead();
  }

  @Override
  public void close() {
    buffer.close();
  }
}
