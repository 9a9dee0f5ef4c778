package io.accio.executor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.accio.core.PlanColumn;
import io.accio.target.LocalTable;
import io.accio.transfer.BatchSink;
import io.accio.transfer.Fetch;
import io.accio.transfer.arrow.BatchWriter;
import io.accio.transfer.arrow.ColumnWriter;
import io.accio.types.SqlType;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** Turns the rows that a plan carries into batches. */
final class ComputedTables {
  private ComputedTables() {}

  /** As they are stored. */
  static List<PlanColumn> columns(LocalTable table) {
    return table.columns().stream()
        .map(column -> new PlanColumn(column.name(), SqlType.TEXT, "", column.name()))
        .toList();
  }

  static void write(LocalTable table, BufferAllocator allocator, Fetch.Destination destination) {
    BatchSink sink =
        new BatchSink() {
          @Override
          public BufferAllocator allocator() {
            return allocator;
          }

          @Override
          public void accept(ArrowRecordBatch batch, long bytes) {
            destination.accept(batch);
          }
        };
    try (BatchWriter writer = new BatchWriter(PlannedFetch.columns(columns(table)), sink)) {
      for (List<@Nullable String> row : requireNonNull(table.computed()).texts()) {
        for (int i = 0; i < row.size(); i++) {
          add(writer.column(i), row.get(i));
        }
        writer.endRow();
      }
      writer.flush();
    }
    destination.finish();
  }

  private static void add(ColumnWriter column, @Nullable String text) {
    if (text == null) {
      column.addNull();
    } else {
      byte[] bytes = text.getBytes(UTF_8);
      column.addBytes(bytes, 0, bytes.length);
    }
  }
}
