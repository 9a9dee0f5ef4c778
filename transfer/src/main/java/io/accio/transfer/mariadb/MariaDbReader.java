package io.accio.transfer.mariadb;

import io.accio.catalog.Table;
import io.accio.source.jdbc.ResultSets;
import io.accio.transfer.BatchSink;
import io.accio.transfer.LockWaiters;
import io.accio.transfer.ReadTask;
import io.accio.transfer.Reader;
import io.accio.transfer.TablesChangedException;
import io.accio.transfer.jdbc.JdbcTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** Reads MariaDB and MySQL on one connection, since they export no snapshot. */
public final class MariaDbReader implements Reader {
  private static final int NO_SUCH_TABLE = 1146;

  @Override
  public String name() {
    return "mariadb";
  }

  @Override
  public boolean suits(String dialect) {
    return dialect.equals(name()) || dialect.equals("mysql");
  }

  @Override
  public Transaction open(Connection connection) {
    return new ConsistentRead(connection);
  }

  private static final class ConsistentRead extends JdbcTransaction {
    private static final int LOCK_WAIT_TIMEOUT = 1205;
    private static final int NEWER_THAN_SNAPSHOT = 1412;
    private static final int OUT_OF_SORT_MEMORY = 1038;

    /** No value, and so no row that a client can take, is larger. */
    private static final long LARGEST_SORT_BUFFER = 1 << 30;

    /** The server drops the sub-query before it plans, which can compute a view. */
    private static final String LOCK =
        "DO (SELECT 1 FROM DUAL WHERE false AND EXISTS (SELECT 1 FROM %s))";

    private final Connection connection;
    private volatile List<Table> tables = List.of();

    /** Those of the earlier queries, if it is held. */
    private final Set<Table> kept = ConcurrentHashMap.newKeySet();

    private final Map<Table, Boolean> withoutSnapshot = new HashMap<>();
    private @Nullable Long usualSortBuffer;
    private boolean hasSavepoint;

    /** Since the last savepoint. */
    private boolean hasRead;

    ConsistentRead(Connection connection) {
      super(connection);
      this.connection = connection;
    }

    /**
     * InnoDB takes the snapshot at the first read of a row, so the metadata locks, which the
     * transaction keeps, come before it.
     */
    @Override
    public Optional<String> begin(List<Table> tables, boolean share) throws SQLException {
      lock(
          tables, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION READ ONLY");
      return Optional.empty();
    }

    @Override
    public boolean hold() {
      return true;
    }

    /** InnoDB itself refuses to read a table that has been rebuilt since the snapshot. */
    @Override
    public Optional<String> extend(List<Table> tables, boolean share) throws SQLException {
      lock(tables);
      return Optional.empty();
    }

    @Override
    public boolean lacksSnapshot(Table table) throws SQLException {
      if (!withoutSnapshot.containsKey(table)) {
        withoutSnapshot.put(table, MariaDbEngines.mayLackSnapshot(connection, table));
      }
      return withoutSnapshot.get(table);
    }

    @Override
    public void savepoint() throws SQLException {
      if (hasSavepoint) {
        // This fails if a deadlock has ended the transaction, which the driver would not notice.
        execute("RELEASE SAVEPOINT accio");
      }
      execute("SAVEPOINT accio");
      hasSavepoint = true;
      hasRead = false;
      kept.addAll(tables);
    }

    /**
     * A failed read leaves nothing to undo, and the tables that it gave rows of must stay locked.
     */
    @Override
    public void rollBackToSavepoint() throws SQLException {
      if (hasRead) {
        savepoint();
      } else {
        execute("ROLLBACK TO SAVEPOINT accio");
      }
      tables = List.of();
    }

    /**
     * A sort fails on a row that does not fit its buffer. One that would fit any row would let
     * every large sort fill the server's memory, so it grows only for the query that needs it.
     */
    @Override
    public boolean read(ReadTask task, BatchSink sink) throws SQLException {
      hasRead = true;
      WatchedSink watched = new WatchedSink(sink);
      while (true) {
        try {
          return super.read(task, watched);
        } catch (SQLException e) {
          if (e.getErrorCode() != OUT_OF_SORT_MEMORY || watched.hasRows || !growSortBuffer()) {
            throw unlessStale(e);
          }
        }
      }
    }

    /** Whoever waits for a table's metadata lock makes every new reader of it wait behind. */
    @Override
    public LockWaiters lockWaiters(Connection asker) throws SQLException {
      if (asker.equals(connection)) {
        // Its own locks let it pass.
        return LockWaiters.UNKNOWN;
      }
      List<Table> all = Stream.concat(kept.stream(), tables.stream()).distinct().toList();
      try (Statement statement = asker.createStatement()) {
        statement.setEscapeProcessing(false);
        statement.execute("SET lock_wait_timeout = 1");
        try {
          for (Table table : named(all)) {
            statement.execute(LOCK.formatted(table.from()));
          }
          return named(all).equals(all) ? LockWaiters.NONE : LockWaiters.UNKNOWN;
        } catch (SQLException e) {
          return e.getErrorCode() == LOCK_WAIT_TIMEOUT ? LockWaiters.SOME : LockWaiters.UNKNOWN;
        } finally {
          statement.execute("SET lock_wait_timeout = DEFAULT");
        }
      }
    }

    /** The server sends rows unasked, so taking them one by one costs no round trip. */
    @Override
    protected int nextFetchSize(int previous, long widestRow) {
      return 1;
    }

    @Override
    public void close() throws SQLException {
      super.close();
      execute("ROLLBACK");
      if (usualSortBuffer != null) {
        setSortBuffer(usualSortBuffer);
      }
    }

    private void lock(List<Table> wanted, String... before) throws SQLException {
      tables = wanted;
      try (Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        for (String sql : before) {
          statement.addBatch(sql);
        }
        for (Table table : named(wanted)) {
          statement.addBatch(LOCK.formatted(table.from()));
        }
        statement.executeBatch();
      } catch (SQLException e) {
        throw unlessStale(e);
      }
    }

    private static List<Table> named(List<Table> tables) {
      return tables.stream().filter(table -> table.form() != Table.Form.NATIVE_QUERY).toList();
    }

    private void execute(String sql) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }

    private boolean growSortBuffer() throws SQLException {
      long size = sortBuffer();
      usualSortBuffer = Objects.requireNonNullElse(usualSortBuffer, size);
      long larger = Math.min(4 * size, LARGEST_SORT_BUFFER);
      return larger > size && setSortBuffer(larger) > size;
    }

    /** Gives the size that the server allowed. */
    private long setSortBuffer(long size) throws SQLException {
      execute("SET SESSION sort_buffer_size = " + size);
      return sortBuffer();
    }

    private long sortBuffer() throws SQLException {
      return ResultSets.query(connection, "SELECT @@sort_buffer_size", row -> row.getLong(1))
          .get(0);
    }

    private SQLException unlessStale(SQLException failure) {
      int code = failure.getErrorCode();
      if (code == NEWER_THAN_SNAPSHOT || (code == NO_SUCH_TABLE && !named(tables).isEmpty())) {
        throw new TablesChangedException(tables);
      }
      return failure;
    }
  }

  private static final class WatchedSink implements BatchSink {
    private final BatchSink sink;
    private boolean hasRows;

    WatchedSink(BatchSink sink) {
      this.sink = sink;
    }

    @Override
    public BufferAllocator allocator() {
      return sink.allocator();
    }

    @Override
    public void accept(ArrowRecordBatch batch, long bytes) {
      hasRows = true;
      sink.accept(batch, bytes);
    }
  }
}
