package io.accio.transfer.postgres;

import io.accio.catalog.Table;
import io.accio.dialect.postgres.PostgresEncoding;
import io.accio.dialect.postgres.PostgresSettings;
import io.accio.source.jdbc.ResultSets;
import io.accio.source.postgres.PostgresDialect;
import io.accio.source.postgres.PostgresInheritance;
import io.accio.transfer.BatchSink;
import io.accio.transfer.LockWaiters;
import io.accio.transfer.ReadTask;
import io.accio.transfer.TablesChangedException;
import io.accio.transfer.arrow.BatchWriter;
import io.accio.transfer.jdbc.JdbcTransaction;
import io.accio.types.Zone;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads by binary COPY, and a user's own SQL, which could break out of a COPY, by JDBC. */
final class PostgresTransaction extends JdbcTransaction {
  private static final String LOCK_NOT_AVAILABLE = "55P03";

  /** Gives NULL if the process holds nothing, as on another server to which a balancer has led. */
  private static final String WAITING_FOR_US =
      """
      SELECT CASE WHEN bool_or(pid = us) THEN count(*) FILTER (
        WHERE CASE WHEN NOT granted THEN us = ANY (pg_blocking_pids(pid)) END) > 0 END
      FROM pg_locks, CAST(? AS integer) us""";

  private final Connection connection;
  private final PGConnection postgres;
  private final PostgresSnapshots snapshots;
  private final PostgresEncoding encoding;
  private PostgresInheritance inheritance;
  private volatile int backend;
  private Optional<String> exported = Optional.empty();
  private boolean held;
  private boolean hasSavepoint;
  private boolean sawTableWithoutSnapshot;

  /** Those of the present query. */
  private List<Table> tables = List.of();

  private boolean joined;
  private boolean hasRead;
  private boolean parallelWorkers = true;
  private String timeZone = Zone.UTC.name();
  private @Nullable CopyOut unfinished;

  PostgresTransaction(Connection connection, PostgresSnapshots snapshots) throws SQLException {
    super(connection);
    this.connection = connection;
    this.postgres = connection.unwrap(PGConnection.class);
    this.snapshots = snapshots;
    this.encoding = PostgresEncoding.of(connection);
    this.inheritance = new PostgresInheritance(connection);
  }

  @Override
  public Optional<String> begin(List<Table> tables, boolean share) throws SQLException {
    connection.setAutoCommit(false);
    PostgresSnapshots.Snapshot snapshot = snapshots.take(connection, tables, share, held);
    this.tables = tables;
    backend = snapshot.backend();
    exported = snapshot.exported();
    return snapshot.id();
  }

  @Override
  public boolean hold() {
    held = true;
    return true;
  }

  @Override
  public Optional<String> extend(List<Table> tables, boolean share) throws SQLException {
    this.tables = tables;
    // What it has found out holds only as long as locks that a rollback may have released.
    inheritance = new PostgresInheritance(connection);
    hasRead = true;
    PostgresSnapshots.Inspection locked = snapshots.lockLater(connection, tables);
    requireAsInSnapshot(locked);
    boolean anyNative = tables.stream().anyMatch(table -> table.form() == Table.Form.NATIVE_QUERY);
    return exported.filter(id -> share && !anyNative && !locked.foreign());
  }

  @Override
  public boolean lacksSnapshot(Table table) {
    return sawTableWithoutSnapshot && table.form() != Table.Form.TABLE;
  }

  @Override
  public void savepoint() throws SQLException {
    useTimeZone(Zone.UTC.name());
    allowParallelWorkers(true);
    execute((hasSavepoint ? "RELEASE accio; " : "") + "SAVEPOINT accio");
    hasSavepoint = true;
  }

  @Override
  public void rollBackToSavepoint() throws SQLException {
    execute("ROLLBACK TO accio");
    timeZone = Zone.UTC.name();
    parallelWorkers = true;
  }

  @Override
  public void endRead() throws SQLException {
    if (unfinished != null) {
      discardRest(unfinished);
      unfinished = null;
    }
    super.endRead();
  }

  /** A native query has locked its tables by now. */
  @Override
  protected void beforeRows() throws SQLException {
    inspectIfHeld();
  }

  @Override
  public void join(String snapshot) throws SQLException {
    connection.setAutoCommit(false);
    execute(PostgresSnapshots.importing(snapshot));
    joined = true;
  }

  @Override
  public boolean read(ReadTask task, BatchSink sink) throws SQLException {
    useTimeZone(Objects.requireNonNullElse(task.timeZone(), Zone.UTC.name()));
    boolean read;
    try {
      read = task.form() == ReadTask.Form.NATIVE ? readNative(task, sink) : readByCopy(task, sink);
    } catch (SQLException e) {
      PostgresBadText.check(connection, encoding, task, e);
      throw e;
    }
    if (read && tables.stream().anyMatch(table -> table.form() == Table.Form.VIEW)) {
      // A function in it may have read tables that nothing else names.
      inspectIfHeld();
    }
    // A lone statement cannot disagree with another.
    if (read && (task.snapshot() != null || hasRead)) {
      Optional<String> added = inheritance.addedTableReadBy(task.sql());
      if (added.isPresent()) {
        throw new TablesChangedException(task.source(), added.get());
      }
    }
    hasRead = true;
    return read;
  }

  private boolean readByCopy(ReadTask task, BatchSink sink) throws SQLException {
    // The partitions of a split read already keep the server's cores busy.
    allowParallelWorkers(task.form() != ReadTask.Form.PARTITION);
    try (BatchWriter batch = new BatchWriter(task.columns(), sink)) {
      CopyDecoder decoder = new CopyDecoder(batch, encoding.isUtf8());
      try {
        copy(task.sql(), decoder);
        return true;
      } catch (SQLException e) {
        if (joined && !decoder.started() && LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
          return false;
        }
        throw e;
      }
    }
  }

  @Override
  public LockWaiters lockWaiters(Connection asker) throws SQLException {
    return ResultSets.query(
            asker,
            WAITING_FOR_US,
            row ->
                row.getBoolean(1)
                    ? LockWaiters.SOME
                    : row.wasNull() ? LockWaiters.UNKNOWN : LockWaiters.NONE,
            Integer.toString(backend))
        .get(0);
  }

  @Override
  public void interrupt() throws SQLException {
    postgres.cancelQuery();
  }

  @Override
  public void close() throws SQLException {
    endRead();
    super.close();
  }

  private void inspectIfHeld() throws SQLException {
    if (held) {
      requireAsInSnapshot(PostgresSnapshots.inspect(connection, List.of()));
    }
  }

  private void requireAsInSnapshot(PostgresSnapshots.Inspection locked) throws SQLException {
    sawTableWithoutSnapshot |= locked.withoutSnapshot();
    if (locked.changed() || inheritance.addedTable().isPresent()) {
      throw new TablesChangedException(tables);
    }
  }

  /** The savepoint undoes whatever the user's SQL sets, which would change what ours means. */
  private boolean readNative(ReadTask task, BatchSink sink) throws SQLException {
    execute("SAVEPOINT native; " + PostgresDialect.USE_OWN_SEARCH_PATH);
    boolean read = super.read(task, sink);
    inspectIfHeld();
    execute("ROLLBACK TO native");
    return read;
  }

  private void copy(String sql, CopyDecoder decoder) throws SQLException {
    CopyOut copy = postgres.getCopyAPI().copyOut("COPY (" + sql + "\n) TO STDOUT (FORMAT binary)");
    unfinished = copy;
    for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
      decoder.decode(message);
    }
    unfinished = null;
    decoder.finish();
  }

  /** Reads up to the error that an interrupt causes, after which the connection can be reused. */
  private static void discardRest(CopyOut copy) throws SQLException {
    try {
      while (copy.isActive()) {
        copy.readFromCopy();
      }
    } catch (SQLException e) {
      if (copy.isActive()) {
        throw e;
      }
    }
  }

  private void allowParallelWorkers(boolean allow) throws SQLException {
    if (allow != parallelWorkers) {
      execute("SET LOCAL max_parallel_workers_per_gather TO " + (allow ? "DEFAULT" : "0"));
      parallelWorkers = allow;
    }
  }

  private void useTimeZone(String name) throws SQLException {
    if (!name.equals(timeZone)) {
      execute(PostgresSettings.timeZone(name, true));
      timeZone = name;
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
