package io.accio.transfer.duckdb;

import io.accio.catalog.Table;
import io.accio.host.RemoteObject;
import io.accio.transfer.BatchSink;
import io.accio.transfer.ReadTask;
import io.accio.transfer.Reader;
import io.accio.transfer.jdbc.ChildTransaction;
import io.accio.transfer.jdbc.JdbcTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;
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
    return dialect.equals(name()) || dialect.equals("files");
  }

  @Override
  public Transaction open(Connection connection) throws SQLException {
    Optional<RemoteObject<Connection>> remote = RemoteObject.behind(connection);
    if (remote.isPresent()) {
      return new ChildTransaction(remote.get(), getClass());
    }
    DuckDBConnection duckDb = connection.unwrap(DuckDBConnection.class);
    return new JdbcTransaction(connection) {
      /** Files have no snapshot, and a transaction would not survive a failed look at one. */
      @Override
      public Optional<String> begin(List<Table> tables, boolean share) throws SQLException {
        boolean files = tables.stream().anyMatch(table -> table.form() == Table.Form.FILE);
        return files ? Optional.empty() : super.begin(tables, share);
      }

      /** No other process can write to a database while we have it open. */
      @Override
      public boolean hold() {
        return false;
      }

      @Override
      public boolean read(ReadTask task, BatchSink sink) throws SQLException {
        try (DuckDbStream stream =
            DuckDbStream.open(duckDb, task.sql(), task.columns(), sink.allocator())) {
          Consumer<VectorSchemaRoot> finish = rows -> NestedValues.respell(rows, task.columns());
          for (ArrowRecordBatch batch = stream.next(finish);
              batch != null;
              batch = stream.next(finish)) {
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
