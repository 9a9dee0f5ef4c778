package io.accio.transfer;

import io.accio.catalog.Table;
import io.accio.source.Plugin;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Optional;

/**
 * The way to read one kind of database. Implementations are found through {@link
 * java.util.ServiceLoader} by the name of a source's dialect, and are shared between threads.
 */
public interface Reader extends Plugin {
  /** Prepares to read on a connection in auto-commit mode, and sends nothing yet. */
  Transaction open(Connection connection) throws SQLException;

  /**
   * Whether a pooler stands between the connection and its server, and may have no session free.
   */
  default boolean isPooled(Connection connection) throws SQLException {
    return false;
  }

  /** Waits until a pooler has a session for the connection, which keeps it until it is closed. */
  default void reserveSession(Connection connection) throws SQLException {}

  /**
   * A read-only transaction, which starts with {@link #begin} or {@link #join}. Only {@link
   * #interrupt} and {@link #lockWaiters} may be called from another thread.
   */
  interface Transaction extends AutoCloseable {
    /**
     * Keeps the tables from being redefined, where the database can, and takes a snapshot.
     *
     * @param share whether other connections would like to join
     * @return the snapshot's id, if others can join it
     */
    Optional<String> begin(List<Table> tables, boolean share) throws SQLException;

    /** Starts in the snapshot of another transaction, which must stay open while this one does. */
    default void join(String snapshot) throws SQLException {
      throw new SQLFeatureNotSupportedException();
    }

    /**
     * Gives the sink all of the task's rows, or throws.
     *
     * @return false if this transaction joined another, has given no rows, and would have to wait
     *     for a lock: it is then of no further use, and the first must run the task
     */
    boolean read(ReadTask task, BatchSink sink) throws SQLException;

    /**
     * Asks it, before {@link #begin}, to serve many queries in one snapshot. If it agrees, it must
     * support {@link #extend}, {@link #endRead}, {@link #savepoint} and {@link
     * #rollBackToSavepoint}.
     *
     * @return false if the database has no snapshots, or none that let its writers go on
     */
    default boolean hold() throws SQLException {
      return false;
    }

    /**
     * Like {@link #begin}, for a later query. It fails with a {@link TablesChangedException} if a
     * table would no longer give the rows that it had in the snapshot.
     */
    default Optional<String> extend(List<Table> tables, boolean share) throws SQLException {
      return Optional.empty();
    }

    /** Whether a table that it has read may give other rows when it is read again. */
    default boolean lacksSnapshot(Table table) throws SQLException {
      return false;
    }

    /** Ends a read that has failed. The caller keeps interrupting until it returns. */
    default void endRead() throws SQLException {}

    /** Marks the place to which a failure goes back, in the stead of any earlier one. */
    default void savepoint() throws SQLException {}

    /** Undoes all since the last {@link #savepoint}, or throws if the snapshot may be gone. */
    default void rollBackToSavepoint() throws SQLException {
      throw new SQLFeatureNotSupportedException("it has no savepoints");
    }

    /**
     * Who is waiting for this transaction, once it has begun.
     *
     * @param asker its own connection if it is not reading, or else another to its source
     */
    default LockWaiters lockWaiters(Connection asker) throws SQLException {
      return LockWaiters.UNKNOWN;
    }

    /** Asks the database to stop whatever it is running for this transaction. */
    void interrupt() throws SQLException;

    /**
     * Ends the transaction. After a failed read this may wait for the rest of the result, so the
     * caller keeps interrupting until it returns.
     */
    @Override
    void close() throws SQLException;
  }
}
