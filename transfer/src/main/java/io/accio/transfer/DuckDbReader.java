package io.accio.transfer;

import java.sql.Connection;
import java.sql.SQLException;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.duckdb.DuckDBConnection;

/** Reads DuckDB databases, and files through DuckDB, by its Arrow export. */
public final class DuckDbReader implements Reader {
  @Override
  public String name() {
    return "duckdb";
  }

  @Override
  public boolean suits(String dialect) {
    return dialect.equals(name()) || dialect.equals("file");
  }

  @Override
  public Transaction open(Connection connection) throws SQLException {
    DuckDBConnection duckDb = connection.unwrap(DuckDBConnection.class);
    return new JdbcTransaction(connection) {
      @Override
      public boolean read(ReadTask task, BatchSink sink) throws SQLException {
        try (DuckDbStream stream =
            DuckDbStream.open(duckDb, task.sql(), task.columns(), sink.allocator())) {
          for (ArrowRecordBatch batch = stream.next(); batch != null; batch = stream.next()) {
            sink.accept(batch, batch.computeBodyLength());
          }
        }
        return true;
      }

      @Override
      public void interrupt() throws SQLException {
        DuckDbStream.interrupt(duckDb);
      }
    };
  }
}
