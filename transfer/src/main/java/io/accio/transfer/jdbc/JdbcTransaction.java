package io.accio.transfer.jdbc;

import static java.util.Objects.requireNonNull;

import io.accio.catalog.Table;
import io.accio.transfer.BatchSink;
import io.accio.transfer.ReadTask;
import io.accio.transfer.Reader;
import io.accio.transfer.arrow.BatchWriter;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads with nothing but JDBC. For one query the isolation level is left as the connection has it:
 * on a database that isolates by locking, a higher one would block writers.
 */
public class JdbcTransaction implements Reader.Transaction {
  private static final int MOST_ROWS_FETCHED = 1_024;
  private static final int FETCH_GROWTH = 8;

  private final Connection connection;
  private volatile @Nullable Statement statement;
  private @Nullable ResultSet rows;
  private @Nullable Savepoint savepoint;

  public JdbcTransaction(Connection connection) {
    this.connection = connection;
  }

  @Override
  public Optional<String> begin(List<Table> tables, boolean share) throws SQLException {
    if (connection.getMetaData().supportsTransactions()) {
      connection.setAutoCommit(false);
    }
    return Optional.empty();
  }

  /** JDBC's REPEATABLE READ allows new rows to appear. The pool restores the level. */
  @Override
  public boolean hold() throws SQLException {
    DatabaseMetaData database = connection.getMetaData();
    if (!database.supportsSavepoints()
        || !database.supportsTransactionIsolationLevel(Connection.TRANSACTION_SERIALIZABLE)) {
      return false;
    }
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    return true;
  }

  @Override
  public void savepoint() throws SQLException {
    if (savepoint != null) {
      try {
        connection.releaseSavepoint(savepoint);
      } catch (SQLFeatureNotSupportedException ignored) {
        // It goes with the transaction.
      }
    }
    savepoint = connection.setSavepoint();
  }

  @Override
  public void rollBackToSavepoint() throws SQLException {
    connection.rollback(requireNonNull(savepoint));
  }

  @Override
  public void endRead() throws SQLException {
    closeStatement();
  }

  @Override
  public boolean read(ReadTask task, BatchSink sink) throws SQLException {
    Statement query = connection.createStatement();
    statement = query;
    query.setEscapeProcessing(false);
    query.setFetchSize(1);
    ResultSet result = query.executeQuery(task.sql());
    rows = result;
    beforeRows();
    try (BatchWriter batch = new BatchWriter(task.columns(), sink)) {
      int fetched = 1;
      long left = 1;
      long widest = 1;
      while (result.next()) {
        for (int index = 0; index < batch.width(); index++) {
          JdbcDecoder.decode(result, index + 1, batch.column(index));
        }
        widest = Math.max(widest, batch.endRow());
        if (--left == 0) {
          fetched = nextFetchSize(fetched, widest);
          result.setFetchSize(fetched);
          left = fetched;
          widest = 1;
        }
      }
      batch.flush();
    }
    closeStatement();
    return true;
  }

  /** Runs once a read's statement has started, and before any of its rows is passed on. */
  protected void beforeRows() throws SQLException {}

  /** A driver holds all the rows of a fetch on the heap, so we ask for few until we know them. */
  protected int nextFetchSize(int previous, long widestRow) {
    long fitting = Math.max(1, BatchWriter.MAX_BYTES / widestRow);
    return (int) Math.min(fitting, Math.min(previous * FETCH_GROWTH, MOST_ROWS_FETCHED));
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
