package io.accio.transfer;

import io.accio.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executor;

/** A borrowed connection with its transaction, whose work ends when the query is stopped. */
final class CancellableTransaction implements AutoCloseable {
  private final Connection connection;
  private final Reader.Transaction transaction;
  private final ConnectionCanceller canceller;
  private final boolean remote;

  /** Takes over the connection, even if it throws. */
  CancellableTransaction(
      Source source, Connection connection, Reader reader, Cancellation stop, Executor threads)
      throws SQLException {
    this.connection = connection;
    try {
      this.transaction = reader.open(connection);
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
    source.onRecall(connection, () -> stop.cancel(source.reconfigured()));
    ConnectionCanceller.Action interrupt =
        () -> {
          if (!source.cancel(connection)) {
            transaction.interrupt();
          }
        };
    this.remote = !source.dialect().embedded(source.config());
    this.canceller =
        remote
            ? new ConnectionCanceller(stop, threads, interrupt, () -> connection.abort(threads))
            : new ConnectionCanceller(stop, threads, interrupt);
  }

  Connection connection() {
    return connection;
  }

  Reader.Transaction transaction() {
    return transaction;
  }

  /** Throws the connection away: its driver may have been stopped in the middle of a message. */
  void distrust() {
    if (remote) {
      release(false);
    }
  }

  /** Gives the connection back, or throws it away if its transaction does not end cleanly. */
  @Override
  public void close() {
    boolean clean = false;
    try (canceller) {
      transaction.close();
      clean = true;
    } catch (SQLException ignored) {
      // Every row has been read by now, or the query has failed with an error of its own.
    } finally {
      release(clean);
    }
  }

  private void release(boolean clean) {
    try (connection) {
      if (!clean) {
        connection.abort(Runnable::run);
      }
    } catch (SQLException ignored) {
      // The pool has its place back either way.
    }
  }
}
