package io.accio.transfer;

import io.accio.catalog.Table;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads with nothing but JDBC. The isolation level is left as the connection has it: on a database
 * that isolates by locking, a higher one would block writers and still give no snapshot.
 */
class JdbcTransaction implements Reader.Transaction {
  private static final int FETCH_SIZE = 1_024;

  private final Connection connection;
  private volatile @Nullable Statement statement;
  private @Nullable ResultSet rows;

  JdbcTransaction(Connection connection) {
    this.connection = connection;
  }

  @Override
  public Optional<String> begin(List<Table> tables, boolean share) throws SQLException {
    if (connection.getMetaData().supportsTransactions()) {
      connection.setAutoCommit(false);
    }
    return Optional.empty();
  }

  @Override
  public boolean read(ReadTask task, BatchSink sink) throws SQLException {
    Statement query = connection.createStatement();
    statement = query;
    query.setEscapeProcessing(false);
    query.setFetchSize(FETCH_SIZE);
    ResultSet result = query.executeQuery(task.sql());
    rows = result;
    try (BatchWriter batch = new BatchWriter(task.columns(), sink)) {
      while (result.next()) {
        for (int index = 0; index < batch.width(); index++) {
          JdbcDecoder.decode(result, index + 1, batch.column(index));
        }
        batch.endRow();
      }
      batch.flush();
    }
    closeStatement();
    return true;
  }

  @Override
  public void interrupt() throws SQLException {
    Statement running = statement;
    if (running != null) {
      running.cancel();
    }
  }

  @Override
  public void close() throws SQLException {
    closeStatement();
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
  }

  /** Closing a result may read it to its end, and only an open statement can cancel that. */
  private void closeStatement() throws SQLException {
    Statement open = statement;
    if (open != null) {
      try (open) {
        if (rows != null) {
          rows.close();
        }
      } finally {
        rows = null;
        statement = null;
      }
    }
  }
}
