package io.accio.source;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.accio.catalog.Catalog;
import io.accio.catalog.Computation;
import io.accio.catalog.Routines;
import io.accio.catalog.SourceCall;
import io.accio.catalog.SourceRoutine;
import io.accio.catalog.SqlFunction;
import io.accio.catalog.Table;
import io.accio.catalog.TableEntry;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.config.SourceConfig;
import io.accio.dialect.Dialect;
import io.accio.dialect.Syntax;
import io.accio.types.Zone;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One configured database, with the connections and the catalog that planning and reading share.
 * Safe to share between threads.
 *
 * <p>A thread that holds a connection must not ask for another except by {@link #spareConnection}:
 * it might wait for itself. Every method that reads the catalog borrows one.
 */
public final class Source {
  private static final int CACHED_TABLES = 10_000;
  private static final int CACHED_NAMES = 200_000;
  private static final Duration TABLE_LIFETIME = Duration.ofMinutes(1);

  private record TableName(String schema, String name) {}

  private final SourceConfig config;
  private final Dialect dialect;
  private final Catalog catalog;
  private final SourceErrors failures;
  private final ConnectionPool pool;
  private final Cache<TableName, Table> tables =
      Caffeine.newBuilder().maximumSize(CACHED_TABLES).expireAfterWrite(TABLE_LIFETIME).build();
  private final Cache<String, List<String>> listings =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_NAMES)
          .<String, List<String>>weigher((schema, names) -> names.size() + 1)
          .expireAfterWrite(TABLE_LIFETIME)
          .build();
  private final Cache<SourceCall, SourceRoutine> routines =
      Caffeine.newBuilder().maximumSize(CACHED_TABLES).build();
  private final AtomicBoolean unreachable = new AtomicBoolean();
  private final Map<Thread, Supplier<Connection>> lenders = new ConcurrentHashMap<>();
  private volatile @Nullable String defaultSchema;

  Source(SourceConfig config, Dialect dialect) {
    this.config = config;
    this.dialect = dialect;
    this.catalog = dialect.catalog(config);
    this.failures = new SourceErrors(config, dialect);
    this.pool = new ConnectionPool(config, dialect);
  }

  public String name() {
    return config.name();
  }

  public SourceConfig config() {
    return config;
  }

  public Dialect dialect() {
    return dialect;
  }

  public Syntax syntax() {
    return dialect.syntax();
  }

  /** The uncached catalog, for those who hold a connection. */
  public Catalog catalog() {
    return catalog;
  }

  /**
   * Waits its turn for a read-only connection in auto-commit mode. Closing it rolls back and gives
   * it back; {@link Connection#abort} throws it away. Interrupting this thread ends the wait as
   * cancelled, and later ends whatever the connection is doing on a server.
   */
  public Connection connection() {
    Supplier<Connection> own = lenders.get(Thread.currentThread());
    if (own != null) {
      return own.get();
    }
    BorrowedConnection handle = take(false);
    handle.abortOnInterruptOf(Thread.currentThread());
    return handle.connection();
  }

  /**
   * Like {@link #connection}, for use on other threads: later interrupts of this one leave it be.
   */
  public Connection detachedConnection() {
    return take(false).connection();
  }

  /**
   * Like {@link #detachedConnection}, for a transaction that keeps it between statements. Such
   * transactions get all but one of the pool's connections.
   */
  public Connection connectionToHold() {
    return take(true).connection();
  }

  /**
   * Does work on this thread in a transaction that holds a connection. Whatever would borrow one is
   * given that instead, as another might wait for the pool or behind a lock that waits for this
   * very transaction. Its tables may be older than the present ones, so they pass the cache by.
   */
  public <T> T withConnection(Supplier<Connection> held, Supplier<T> work) {
    lenders.put(Thread.currentThread(), held);
    try {
      return work.get();
    } finally {
      lenders.remove(Thread.currentThread());
    }
  }

  /** Whether its connections are all open and in use, so that a borrower would wait its turn. */
  public boolean isBusy() {
    return pool.isAllInUse();
  }

  /** Whether a borrower has waited so long for a connection. Each such wait is told of once. */
  public boolean claimWaiter(Duration longest) {
    return pool.claimWaiter(longest);
  }

  /**
   * Asks the server to stop the statement that a borrowed connection is running.
   *
   * @return false if only the statement itself can do that
   */
  public boolean cancel(Connection borrowed) throws SQLException {
    return pool.cancel(borrowed);
  }

  /**
   * Says what makes the borrower give a connection back, once another configuration has replaced
   * this source. One that it then keeps is closed under it.
   */
  public void onRecall(Connection borrowed, Runnable action) {
    pool.onRecall(borrowed, action);
  }

  /** The failure of work that another configuration has taken this source from. */
  public AccioException reconfigured() {
    return failures.reconfigured();
  }

  private BorrowedConnection take(boolean toHold) {
    try {
      BorrowedConnection handle =
          (toHold ? pool.takeToHold() : pool.take()).orElseThrow(failures::busy);
      if (unreachable.compareAndSet(true, false)) {
        EventLog.info("Source " + name() + " can be reached again.");
      }
      return handle;
    } catch (SQLException e) {
      if (pool.isRetired()) {
        throw reconfigured();
      }
      AccioException failure = failures.unreachable(e);
      if (unreachable.compareAndSet(false, true)) {
        // No query has been sent, and the text has been cleared of passwords.
        EventLog.warn(failure.problem());
      }
      throw failure;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AccioException(
          ErrorCode.CANCELLED,
          "The query was cancelled while it waited for source " + name() + ".");
    }
  }

  /** A connection if one is free now, nobody is waiting for it, and the server grants it. */
  public Optional<Connection> spareConnection() {
    try {
      return pool.poll().map(BorrowedConnection::connection);
    } catch (SQLException e) {
      // The server may have a lower limit than ours, and the caller can finish without.
      EventLog.ignored("Source " + name() + " refused a further connection", e);
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  public int connectionsInUse() {
    return pool.lent();
  }

  /** Whether the last attempt to connect has failed. */
  public boolean isUnreachable() {
    return unreachable.get();
  }

  /** Does some work on a borrowed connection. */
  public <T> T query(SqlFunction<Connection, T> work) {
    try (Connection connection = connection()) {
      return work.apply(connection);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Closes each connection once it is free, for a url that now leads to another server. */
  public void renewConnections() {
    pool.renew();
  }

  /** The driver's exception as one that names this source and holds no password. */
  public AccioException failure(SQLException cause) {
    return failures.translate(cause);
  }

  /**
   * Whether reading a table in this zone may give other rows than a copy has, which is read in UTC.
   */
  public boolean differsInZone(Table table, Zone zone) {
    return !zone.isUtc()
        && (table.form() == Table.Form.VIEW || table.form() == Table.Form.NATIVE_QUERY)
        && query(connection -> catalog.dependsOnTimeZone(connection, table));
  }

  /** The schema that {@code source.table} means. */
  public String defaultSchema() {
    String schema = defaultSchema;
    if (schema == null) {
      schema = query(catalog::defaultSchema);
      defaultSchema = schema;
    }
    return schema;
  }

  /** Read afresh, so that a new schema is found at once. */
  public List<String> schemas() {
    return query(catalog::schemas);
  }

  /** Read afresh, so that a new table is found at once. */
  public List<String> tables(String schema) {
    List<String> names =
        isName(schema) ? query(connection -> catalog.tableNames(connection, schema)) : List.of();
    if (isPresentState()) {
      listings.put(schema, names);
    }
    return names;
  }

  /** What {@link #tables} last gave, within a minute; otherwise none. */
  public List<String> recentTables(String schema) {
    return Objects.requireNonNullElse(listings.getIfPresent(schema), List.of());
  }

  /** Read afresh, with what kind of table each is. */
  public List<TableEntry> entries(String schema) {
    return isName(schema) ? query(connection -> catalog.tables(connection, schema)) : List.of();
  }

  /** The table of exactly this name, as it was at most a minute ago. */
  public Optional<Table> table(String schema, String name) {
    return Optional.ofNullable(tables.getIfPresent(new TableName(schema, name)))
        .filter(cached -> isPresentState())
        .or(() -> currentTable(schema, name));
  }

  /** The table of exactly this name, read afresh. */
  public Optional<Table> currentTable(String schema, String name) {
    if (!isName(schema) || !isName(name)) {
      return Optional.empty();
    }
    TableName key = new TableName(schema, name);
    Optional<Table> table = query(connection -> catalog.table(connection, schema, name));
    if (isPresentState()) {
      table.ifPresentOrElse(found -> tables.put(key, found), () -> tables.invalidate(key));
    }
    return table;
  }

  /** Makes the next look-up of a table that has changed read the catalog again. */
  public void forget(Table table) {
    tables.invalidate(new TableName(table.schema(), table.name()));
    listings.invalidate(table.schema());
  }

  /**
   * What the source last made of a call that Accio does not know. Each read checks that this still
   * holds.
   */
  public Optional<SourceRoutine> routine(SourceCall call) {
    SourceRoutine known = routines.getIfPresent(call);
    if (known != null || !isName(call.name())) {
      return Optional.ofNullable(known);
    }
    Optional<SourceRoutine> found =
        catalog.routines().flatMap(own -> query(connection -> own.resolve(connection, call)));
    found.ifPresent(routine -> routines.put(call, routine));
    return found;
  }

  /** Makes the next query that calls a routine resolve it again. */
  public void forgetRoutine(SourceRoutine routine) {
    routines.invalidate(routine.call());
  }

  /** Whether the SQL of a column that was computed from this table still means what it did. */
  public boolean stillComputes(Table table, Computation computation) {
    List<SourceRoutine> called = computation.routines();
    Routines own = catalog.routines().orElse(null);
    if (own != null && query(connection -> own.areUnchanged(connection, table, called))) {
      return table.columns().containsAll(computation.inputs());
    }
    called.forEach(this::forgetRoutine);
    return false;
  }

  /** Describes a query in the source's own SQL without running it. */
  public Table nativeQuery(String sql) {
    return NativeQueries.describe(this, sql);
  }

  private boolean isPresentState() {
    return !lenders.containsKey(Thread.currentThread());
  }

  /** Some drivers fail on a NUL, and others end the name there. */
  private static boolean isName(String text) {
    return text.indexOf('\0') < 0;
  }

  ConnectionPool pool() {
    return pool;
  }

  @Override
  public String toString() {
    return config.toString();
  }
}
