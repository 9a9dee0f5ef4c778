package io.accio.transfer.jdbc;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.accio.catalog.Table;
import io.accio.host.RemoteObject;
import io.accio.transfer.BatchSink;
import io.accio.transfer.ReadTask;
import io.accio.transfer.Reader;
import io.accio.transfer.arrow.ArrowMemory;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** Runs a reader beside its connection in a child process, and brings its batches here. */
public class ChildTransaction implements Reader.Transaction {
  private final RemoteObject<InChild> remote;

  public ChildTransaction(RemoteObject<Connection> connection, Class<? extends Reader> reader)
      throws SQLException {
    this.remote =
        connection.create(there -> new InChild(reader.getConstructor().newInstance(), there));
  }

  /** A database in a file locks no tables and shares no snapshot. */
  @Override
  public Optional<String> begin(List<Table> tables, boolean share) throws SQLException {
    remote.call(there -> there.transaction.begin(List.of(), false).orElse(null));
    return Optional.empty();
  }

  @Override
  public boolean read(ReadTask task, BatchSink sink) throws SQLException {
    for (Batch batch = remote.call(there -> there.first(task));
        batch != null;
        batch = remote.call(InChild::next)) {
      sink.accept(batch.toArrow(sink.allocator()), batch.bytes());
    }
    return true;
  }

  @Override
  public boolean hold() throws SQLException {
    return Boolean.TRUE.equals(remote.call(there -> there.transaction.hold()));
  }

  @Override
  public void endRead() throws SQLException {
    remote.call(InChild::endRead);
  }

  @Override
  public void savepoint() throws SQLException {
    remote.call(InChild::savepoint);
  }

  @Override
  public void rollBackToSavepoint() throws SQLException {
    remote.call(InChild::rollBackToSavepoint);
  }

  @Override
  public void interrupt() throws SQLException {
    remote.call(InChild::interrupt);
  }

  /** The object stays in the child until its read has ended, so that interrupts still reach it. */
  @Override
  public void close() throws SQLException {
    try (remote) {
      remote.call(InChild::abandonRead);
    }
  }

  private record Node(int values, int nulls) implements Serializable {}

  private record Batch(int rows, List<Node> nodes, List<byte[]> buffers, long bytes)
      implements Serializable {
    static Batch of(ArrowRecordBatch batch, long bytes) {
      List<byte[]> buffers = new ArrayList<>();
      for (ArrowBuf buffer : batch.getBuffers()) {
        byte[] content = new byte[Math.toIntExact(buffer.readableBytes())];
        buffer.getBytes(buffer.readerIndex(), content);
        buffers.add(content);
      }
      List<Node> nodes =
          batch.getNodes().stream()
              .map(node -> new Node(node.getLength(), node.getNullCount()))
              .toList();
      return new Batch(batch.getLength(), nodes, buffers, bytes);
    }

    ArrowRecordBatch toArrow(BufferAllocator allocator) {
      List<ArrowBuf> copies = new ArrayList<>();
      try {
        for (byte[] content : buffers) {
          ArrowBuf copy = allocator.buffer(content.length);
          copies.add(copy);
          copy.writeBytes(content);
        }
        return new ArrowRecordBatch(
            rows,
            nodes.stream().map(node -> new ArrowFieldNode(node.values(), node.nulls())).toList(),
            copies);
      } finally {
        copies.forEach(ArrowBuf::close);
      }
    }
  }

  /** A read has a thread, which waits after each batch until the next is wanted or is not. */
  private static final class InChild implements BatchSink, AutoCloseable {
    private final Connection connection;
    private final Reader.Transaction transaction;
    private final BufferAllocator allocator = ArrowMemory.newAllocator();
    private final BlockingQueue<Boolean> wanted = new LinkedBlockingQueue<>();
    private volatile CompletableFuture<Optional<Batch>> coming = new CompletableFuture<>();
    private volatile CompletableFuture<Optional<Batch>> end =
        CompletableFuture.completedFuture(Optional.empty());

    InChild(Reader reader, Connection connection) throws SQLException {
      this.connection = connection;
      this.transaction = reader.open(connection);
    }

    @Nullable Batch first(ReadTask task) throws Exception {
      abandonRead();
      wanted.clear();
      end = new CompletableFuture<>();
      return batchAfter(new Thread(() -> read(task), "accio-read")::start);
    }

    @Nullable Batch next() throws Exception {
      return batchAfter(() -> wanted.add(true));
    }

    @Nullable Void interrupt() throws SQLException {
      transaction.interrupt();
      return null;
    }

    @Nullable Void endRead() throws SQLException {
      abandonRead();
      transaction.endRead();
      return null;
    }

    @Nullable Void savepoint() throws SQLException {
      transaction.savepoint();
      return null;
    }

    @Nullable Void rollBackToSavepoint() throws SQLException {
      transaction.rollBackToSavepoint();
      return null;
    }

    @Nullable Void abandonRead() {
      wanted.add(false);
      end.exceptionally(failure -> Optional.empty()).join();
      return null;
    }

    @Override
    public BufferAllocator allocator() {
      return allocator;
    }

    @Override
    public void accept(ArrowRecordBatch batch, long bytes) {
      try (batch) {
        coming.complete(Optional.of(Batch.of(batch, bytes)));
      }
      if (!Uninterruptibles.takeUninterruptibly(wanted)) {
        throw new CancellationException();
      }
    }

    @Override
    public void close() throws SQLException {
      abandonRead();
      try (allocator) {
        transaction.close();
        // The pool has not seen the transaction begin, and so would leave this undone.
        connection.setAutoCommit(true);
      }
    }

    private void read(ReadTask task) {
      try {
        transaction.read(task, this);
        end.complete(Optional.empty());
      } catch (Throwable e) {
        end.completeExceptionally(e);
      }
    }

    private @Nullable Batch batchAfter(Runnable step) throws Exception {
      CompletableFuture<Optional<Batch>> batch = new CompletableFuture<>();
      coming = batch;
      step.run();
      try {
        return batch.applyToEither(end, first -> first).get().orElse(null);
      } catch (ExecutionException e) {
        Throwable cause = Objects.requireNonNull(e.getCause());
        Throwables.throwIfUnchecked(cause);
        throw (Exception) cause;
      }
    }
  }
}
