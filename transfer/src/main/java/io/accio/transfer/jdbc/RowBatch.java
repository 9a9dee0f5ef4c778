package io.accio.transfer.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.accio.transfer.BatchSink;
import io.accio.transfer.ReadColumn;
import io.accio.transfer.arrow.BatchWriter;
import io.accio.transfer.arrow.ColumnWriter;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** Lays out rows that did not come from a query just as a reader would. */
public final class RowBatch {
  public static final int MAX_ROWS = BatchWriter.MAX_ROWS;

  private RowBatch() {}

  /**
   * Makes one batch of 1 to {@link #MAX_ROWS} rows.
   *
   * @param rows each value as its canonical text or its Java value, and binary data also as a
   *     buffer over an array
   */
  public static ArrowRecordBatch of(
      List<ReadColumn> columns, List<@Nullable Object[]> rows, BufferAllocator allocator) {
    List<ArrowRecordBatch> made = new ArrayList<>();
    BatchSink sink =
        new BatchSink() {
          @Override
          public BufferAllocator allocator() {
            return allocator;
          }

          @Override
          public void accept(ArrowRecordBatch batch, long bytes) {
            made.add(batch);
          }
        };
    try (BatchWriter batch = new BatchWriter(columns, sink)) {
      for (@Nullable Object[] row : rows) {
        for (int index = 0; index < row.length; index++) {
          add(batch.column(index), row[index]);
        }
        batch.endRow(0);
      }
      batch.flush();
    }
    return made.get(0);
  }

  /** A jsonb has its keys in the order of their bytes in its database's encoding. */
  public static String spelledAsInUtf8(ColumnWriter column, String text) {
    return column.column().type().kind() == Kind.JSONB && !CharMatcher.ascii().matchesAllOf(text)
        ? TextForm.canonical(SqlType.JSONB, text)
        : text;
  }

  /** Adds one value, in any of the forms that {@link #of} takes. */
  public static void add(ColumnWriter column, @Nullable Object value) {
    if (value == null) {
      column.addNull();
    } else if (column.kind() == Kind.TEXT) {
      add(column, spelledAsInUtf8(column, (String) value).getBytes(UTF_8));
    } else if (value instanceof String text) {
      add(column, JdbcDecoder.parse(column.column(), text));
    } else if (value instanceof ByteBuffer data) {
      column.addBytes(data.array(), data.arrayOffset(), data.capacity());
    } else if (value instanceof byte[] data) {
      add(column, data);
    } else if (column.kind().isInteger()) {
      column.addInteger(((Number) value).longValue());
    } else {
      JdbcDecoder.addValue(column, value);
    }
  }

  private static void add(ColumnWriter column, byte[] bytes) {
    column.addBytes(bytes, 0, bytes.length);
  }
}
