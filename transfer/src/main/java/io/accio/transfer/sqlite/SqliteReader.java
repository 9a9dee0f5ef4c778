package io.accio.transfer.sqlite;

import io.accio.host.RemoteObject;
import io.accio.transfer.LockWaiters;
import io.accio.transfer.Reader;
import io.accio.transfer.jdbc.ChildTransaction;
import io.accio.transfer.jdbc.JdbcReader;
import io.accio.transfer.jdbc.JdbcTransaction;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** Reads SQLite as {@link JdbcReader} does, and knows when a read can keep no writer waiting. */
public final class SqliteReader implements Reader {
  @Override
  public String name() {
    return "sqlite";
  }

  @Override
  public Transaction open(Connection connection) throws SQLException {
    Optional<RemoteObject<Connection>> remote = RemoteObject.behind(connection);
    if (remote.isPresent()) {
      return new ChildTransaction(remote.get(), JdbcReader.class) {
        @Override
        public boolean hold() throws SQLException {
          return waiters(connection) == LockWaiters.NONE;
        }

        @Override
        public LockWaiters lockWaiters(Connection asker) throws SQLException {
          return waiters(asker);
        }
      };
    }
    return new JdbcTransaction(connection) {
      @Override
      public boolean hold() throws SQLException {
        return waiters(connection) == LockWaiters.NONE;
      }

      @Override
      public LockWaiters lockWaiters(Connection asker) throws SQLException {
        return waiters(asker);
      }
    };
  }

  /** Writers pass a reader only in WAL mode. In any other, SQLite does not show who waits. */
  private static LockWaiters waiters(Connection asker) throws SQLException {
    try (Statement statement = asker.createStatement();
        ResultSet mode = statement.executeQuery("PRAGMA journal_mode")) {
      return mode.next() && "wal".equals(mode.getString(1))
          ? LockWaiters.NONE
          : LockWaiters.UNKNOWN;
    }
  }
}
