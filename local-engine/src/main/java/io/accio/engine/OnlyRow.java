package io.accio.engine;

import io.accio.core.PlanColumn;
import io.accio.transfer.Fetch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Notes a fetch's row on its way to a table, if it has just one. Asking DuckDB for it as a key
 * would take longer than the two look-ups of a point join together.
 */
final class OnlyRow implements Fetch.Destination {
  private static final int MOST_BYTES = 64 << 10;

  private final List<PlanColumn> columns;
  private final BufferAllocator allocator;
  private final Fetch.Destination table;
  private long rows;
  private @Nullable List<@Nullable String> first;

  OnlyRow(List<PlanColumn> columns, BufferAllocator allocator, Fetch.Destination table) {
    this.columns = columns;
    this.allocator = allocator;
    this.table = table;
  }

  @Override
  public void accept(ArrowRecordBatch batch) {
    try {
      note(batch);
    } catch (RuntimeException | Error e) {
      batch.close();
      throw e;
    }
    table.accept(batch);
  }

  @Override
  public void finish() {
    table.finish();
  }

  /** Its values as text. To be asked once the fetch has ended. */
  synchronized Optional<List<@Nullable String>> get() {
    return Optional.ofNullable(rows == 1 ? first : null);
  }

  private synchronized void note(ArrowRecordBatch batch) {
    rows += batch.getLength();
    if (rows != 1 || batch.getLength() != 1 || batch.computeBodyLength() > MOST_BYTES) {
      return;
    }
    try (VectorSchemaRoot root = VectorSchemaRoot.create(ArrowSchemas.stored(columns), allocator)) {
      new VectorLoader(root).load(batch);
      List<@Nullable String> texts = new ArrayList<>();
      for (PlanColumn column : columns) {
        Object stored = StoredValues.read(column.type(), root.getVector(texts.size()), 0);
        texts.add(stored == null ? null : StoredValues.text(column.type(), stored));
      }
      first = texts;
    }
  }
}
