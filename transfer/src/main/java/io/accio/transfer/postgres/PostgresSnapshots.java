package io.accio.transfer.postgres;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.accio.catalog.SqlFunction;
import io.accio.catalog.Table;
import io.accio.catalog.Table.Form;
import io.accio.source.jdbc.ResultSets;
import io.accio.transfer.TablesChangedException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a snapshot in which no table can be truncated or rewritten, either of which would make it
 * look empty.
 *
 * <p>LOCK TABLE runs before the snapshot is taken, and for plain tables that is all. But it cannot
 * lock materialized views or foreign tables, nor anything for an account that has only column
 * privileges. Those are locked by a query that reads no rows, which comes just after the snapshot;
 * so we then check that the catalog in the snapshot is still the current one, or start again.
 */
final class PostgresSnapshots {
  private static final String ISOLATE =
      "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY";
  private static final Set<Form> LOCKABLE = EnumSet.of(Form.TABLE, Form.PARENT, Form.VIEW);
  private static final String NO_PRIVILEGE = "42501";
  private static final Set<String> GONE_OR_REPLACED = Set.of("42P01", "3F000", "42809");
  private static final int ATTEMPTS = 20;

  /** The catalog tables answer from the snapshot, and the functions from the present. */
  private static final String REDEFINED =
      """
      c.relfilenode <> COALESCE(pg_catalog.pg_relation_filenode(c.oid), 0)
        OR c.relname::text <> (pg_catalog.pg_identify_object_as_address(c.tableoid, c.oid, 0)).object_names[2]
        OR (SELECT pg_catalog.bool_or(a.attname::text <> (pg_catalog.pg_identify_object_as_address(c.tableoid, c.oid, a.attnum)).object_names[3])
            FROM pg_catalog.pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0)""";

  private static final String INSPECT_LOCKED =
      """
      pg_catalog.bool_or(c.oid IS NULL OR %s), pg_catalog.bool_or(c.relkind = 'f')
      FROM pg_catalog.pg_locks l LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation
      WHERE l.pid = pg_catalog.pg_backend_pid() AND l.relation >= 16384
        AND c.relkind IS DISTINCT FROM 'i'"""
          .formatted(REDEFINED);

  /**
   * Likewise for a snapshot that is older than its locks. A new index changes no row, and nor does
   * a new partition unless {@link PostgresInheritance} says so. A child whose place has been
   * deleted, and that was not locked with its parent, has taken rows away.
   */
  private static final String INSPECT_LATER =
      """
      WITH locked AS MATERIALIZED (
        SELECT relation FROM pg_catalog.pg_locks WHERE pid = pg_catalog.pg_backend_pid() AND relation >= 16384)
      SELECT
        pg_catalog.bool_or(CASE WHEN c.oid IS NULL
          THEN COALESCE(pg_catalog.pg_partition_root(l.relation), l.relation) = l.relation
            AND (pg_catalog.pg_identify_object(1259, l.relation, 0)).type NOT IN ('index', 'toast table')
          ELSE %s OR c.relnamespace <> CAST((pg_catalog.pg_identify_object(1259, c.oid, 0)).schema AS pg_catalog.regnamespace)
            OR EXISTS (SELECT FROM pg_catalog.pg_inherits i WHERE i.inhparent = c.oid AND i.xmax <> 0
              AND i.inhrelid NOT IN (SELECT relation FROM locked)) END),
        pg_catalog.bool_or(c.relkind = 'f'),
        pg_catalog.bool_or(c.relkind = 'f' AND NOT EXISTS (
          SELECT FROM pg_catalog.pg_foreign_table t
          JOIN pg_catalog.pg_foreign_server s ON s.oid = t.ftserver
          JOIN pg_catalog.pg_foreign_data_wrapper w ON w.oid = s.srvfdw
          WHERE t.ftrelid = c.oid AND w.fdwname = 'postgres_fdw'))
      FROM locked l LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation
      WHERE COALESCE(c.relkind, 'r') NOT IN ('i', 'I')"""
          .formatted(REDEFINED);

  /** A refused LOCK is an error in the server's log, so we do not repeat it for every query. */
  private final Cache<List<Table>, Boolean> refusedLocks =
      Caffeine.newBuilder().maximumSize(1_000).expireAfterWrite(Duration.ofHours(1)).build();

  /**
   * A snapshot that has been taken.
   *
   * @param id if that was asked for, and another connection would see the same
   * @param backend the id of the server process that holds it
   * @param exported its id, whatever the tables are
   */
  record Snapshot(Optional<String> id, int backend, Optional<String> exported) {}

  /**
   * What the tables that a transaction has locked are like.
   *
   * @param changed whether any would give other rows than it had in the snapshot
   * @param foreign whether any is a foreign table
   * @param withoutSnapshot whether any is of a wrapper that does not keep one
   */
  record Inspection(boolean changed, boolean foreign, boolean withoutSnapshot) {}

  private record Outcome(@Nullable String id, int backend, boolean changed, boolean foreign) {}

  /**
   * @param held whether later queries may want its id, which cannot be had after a savepoint
   */
  Snapshot take(Connection connection, List<Table> tables, boolean share, boolean held)
      throws SQLException {
    List<Table> named = named(tables);
    // We cannot tell what a native query reads; it may be a foreign table.
    boolean export = share && named.size() == tables.size();
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      boolean mayLock = refusedLocks.getIfPresent(named) == null;
      try {
        Outcome outcome = attempt(connection, named, mayLock, export || held);
        if (!outcome.changed()) {
          // Each connection has its own snapshot of a foreign server.
          Optional<String> id = Optional.ofNullable(outcome.id());
          return new Snapshot(
              id.filter(unused -> export && !outcome.foreign()), outcome.backend(), id);
        }
      } catch (SQLException e) {
        noteRefusal(e, named, mayLock);
      }
      connection.rollback();
    }
    throw new TablesChangedException(named);
  }

  /**
   * Locks more tables in a transaction that has its snapshot.
   *
   * @param connection whose {@code rollback} goes back to a savepoint
   */
  Inspection lockLater(Connection connection, List<Table> tables) throws SQLException {
    List<Table> named = named(tables);
    while (true) {
      boolean mayLock = refusedLocks.getIfPresent(named) == null;
      try {
        return inspect(connection, locking(named, mayLock));
      } catch (SQLException e) {
        noteRefusal(e, named, mayLock);
      }
      connection.rollback();
    }
  }

  /** Looks at all that the transaction has locked, once it has run some statements. */
  static Inspection inspect(Connection connection, List<String> before) throws SQLException {
    return lastRow(
        connection,
        before,
        INSPECT_LATER,
        row -> new Inspection(row.getBoolean(1), row.getBoolean(2), row.getBoolean(3)));
  }

  /** Joins a snapshot. From here on the connection gives up on a lock rather than queue for it. */
  static String importing(String snapshot) {
    return "%s; SET TRANSACTION SNAPSHOT '%s'; SET LOCAL lock_timeout = 20"
        .formatted(ISOLATE, snapshot.replace("'", "''"));
  }

  /** Throws the failure, unless it is one that another way of locking can avoid. */
  private void noteRefusal(SQLException failure, List<Table> tables, boolean mayLock)
      throws SQLException {
    if (GONE_OR_REPLACED.contains(String.valueOf(failure.getSQLState()))) {
      throw new TablesChangedException(tables);
    }
    if (!mayLock || !NO_PRIVILEGE.equals(failure.getSQLState())) {
      throw failure;
    }
    refusedLocks.put(tables, true);
  }

  private static List<Table> named(List<Table> tables) {
    return tables.stream()
        .filter(table -> table.form() != Form.NATIVE_QUERY)
        .sorted(Comparator.comparing(Table::from))
        .toList();
  }

  private static Outcome attempt(
      Connection connection, List<Table> tables, boolean mayLock, boolean export)
      throws SQLException {
    List<String> script = new ArrayList<>(List.of(ISOLATE));
    script.addAll(locking(tables, mayLock));
    return lastRow(
        connection,
        script,
        "SELECT %s, pg_catalog.pg_backend_pid(), %s"
            .formatted(
                export ? "pg_catalog.pg_export_snapshot()" : "NULL",
                doubtful(tables, mayLock).isEmpty() ? "false, false" : INSPECT_LOCKED),
        row -> new Outcome(row.getString(1), row.getInt(2), row.getBoolean(3), row.getBoolean(4)));
  }

  private static List<String> locking(List<Table> tables, boolean mayLock) {
    List<Table> locked =
        tables.stream().filter(table -> mayLock && LOCKABLE.contains(table.form())).toList();
    List<String> script = new ArrayList<>();
    if (!locked.isEmpty()) {
      script.add(
          locked.stream()
              .map(Table::from)
              .collect(joining(", ", "LOCK TABLE ", " IN ACCESS SHARE MODE")));
    }
    doubtful(tables, mayLock)
        .forEach(table -> script.add("SELECT FROM " + table.from() + " LIMIT 0"));
    return script;
  }

  /** A view may hide what LOCK skips, and a parent may have a foreign table among its children. */
  private static List<Table> doubtful(List<Table> tables, boolean mayLock) {
    return tables.stream().filter(table -> !mayLock || table.form() != Form.TABLE).toList();
  }

  /** Runs some statements and then a query, in one round trip. */
  private static <T> T lastRow(
      Connection connection, List<String> before, String query, SqlFunction<ResultSet, T> reader)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(Stream.concat(before.stream(), Stream.of(query)).collect(joining("; ")));
      for (int result = 0; result < before.size(); result++) {
        statement.getMoreResults();
      }
      return ResultSets.read(statement.getResultSet(), reader).get(0);
    }
  }
}
