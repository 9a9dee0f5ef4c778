package io.accio.store.table;

import static io.accio.store.table.UserTable.ROW;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.dialect.duckdb.DuckDbSyntax;
import io.accio.parse.Statement;
import io.accio.store.Epoch;
import io.accio.store.NamedColumn;
import io.accio.store.StagedRows;
import io.accio.store.Store;
import io.accio.store.StoreConnection;
import io.accio.store.StoredTable;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction has done to a local table. It lies in scratch tables until the commit, so an
 * open transaction holds up no view.
 */
final class PendingChanges {
  /** An aggregate over a statement's rows that is true if they break a rule. */
  private record Check(String violated, ErrorCode code, String message, @Nullable String column) {
    Check(String violated, ErrorCode code, String message) {
      this(violated, code, message, null);
    }
  }

  private final UserTable table;
  private final String added;
  private final String removed;

  /** The added rows that have since been deleted; null until there is a savepoint. */
  private @Nullable String replaced;

  private boolean adds;
  private boolean removes;

  /** A statement whose COMMIT failed. DuckDB can run out of memory after it has committed. */
  private @Nullable StagedRows inDoubt;

  private long lastRowBeforeDoubt;

  PendingChanges(Store store, StoreConnection sql, UserTable table) {
    this.table = table;
    this.added = store.newScratchTable();
    this.removed = store.newScratchTable();
    sql.run("CREATE TABLE %s AS FROM %s LIMIT 0", added, table.qualifiedTable());
    // Each statement takes at least one row number, and stamps what it removes with its first.
    sql.run("CREATE TABLE %s (%s BIGINT, stamp BIGINT)", removed, ROW);
  }

  /** The table's rows as the transaction sees them. */
  String version() {
    return "(FROM %s ANTI JOIN %s USING (%s) UNION ALL FROM %s)"
        .formatted(table.qualifiedTable(), removed, ROW, added);
  }

  /** Has {@link #undoSince} work from here on, and gives what it takes to come back here. */
  long mark(Store store, StoreConnection sql) {
    if (replaced == null) {
      String name = store.newScratchTable();
      sql.run("CREATE TABLE %s AS FROM %s LIMIT 0", name, added);
      replaced = name;
    }
    return table.reserve(0);
  }

  /** Undoes the statements after a mark. It may be repeated. */
  void undoSince(StoreConnection sql, long mark) {
    if (table.reserve(0) == mark) {
      return;
    }
    String revived =
        "%1$s IN (SELECT %1$s FROM %2$s WHERE stamp > %3$d)".formatted(ROW, removed, mark);
    sql.run("BEGIN");
    sql.run("INSERT INTO %s FROM %s WHERE %s", added, requireNonNull(replaced), revived);
    sql.run("DELETE FROM %s WHERE %s", replaced, revived);
    sql.run("DELETE FROM %s WHERE %s > %d", added, ROW, mark);
    sql.run("DELETE FROM %s WHERE stamp > %d", removed, mark);
    sql.run("COMMIT");
    if (lastRowBeforeDoubt >= mark) {
      inDoubt = null;
    }
  }

  /**
   * Makes one statement's changes, or none of them, and tells how many rows they are.
   *
   * @param rows as {@link WriteQueries} lays them out
   */
  long apply(StoreConnection sql, StagedRows rows, Statement.Write write) {
    Statement.OnConflict conflict =
        write instanceof Statement.Insert insert ? insert.onConflict() : null;
    boolean come = !(write instanceof Statement.Delete);
    boolean go = !(write instanceof Statement.Insert) || (conflict != null && conflict.updates());
    String number = go ? rows.column(come ? table.columns().size() : 0) : null;
    requireNoDoubt(rows);
    if (come) {
      check(sql, rows, number, conflict != null);
    }
    sql.run("BEGIN");
    if (inDoubt != null) {
      sql.run("DELETE FROM %s WHERE %s > %d", added, ROW, lastRowBeforeDoubt);
    }
    if (conflict != null && !conflict.updates()) {
      skipConflicts(sql, rows);
    }
    long count = rows.rows();
    long before = table.reserve(come ? Math.max(count, 1) : 1);
    if (number != null) {
      if (replaced != null) {
        sql.run(
            "INSERT INTO %s FROM %s WHERE %s IN (SELECT %s FROM %s)",
            replaced, added, ROW, number, rows.table());
      }
      sql.run("DELETE FROM %s WHERE %s IN (SELECT %s FROM %s)", added, ROW, number, rows.table());
      sql.run("INSERT INTO %s SELECT %s, %d FROM %s", removed, number, before + 1, rows.table());
    }
    if (come) {
      count =
          sql.run(
              "INSERT INTO %s SELECT %s, %d + row_number() OVER () FROM %s",
              added, values(table, rows), before, rows.table());
      checkKey(sql, before);
    }
    lastRowBeforeDoubt = inDoubt == null ? before : lastRowBeforeDoubt;
    inDoubt = rows;
    sql.run("COMMIT");
    inDoubt = null;
    adds |= come;
    removes |= go;
    return count;
  }

  /** For a temporary table. */
  void commit(StoreConnection sql) {
    requireNoDoubt(null);
    table.change(sql, removed, added);
  }

  void commit(Epoch epoch) {
    requireNoDoubt(null);
    if (removes) {
      table.remove(epoch, removed);
    }
    if (adds) {
      table.add(epoch, added);
    }
  }

  void discard(Store store) {
    store.dropScratchTable(added);
    store.dropScratchTable(removed);
    if (replaced != null) {
      store.dropScratchTable(replaced);
    }
  }

  /** The select list that gives the table's columns from a statement's rows. */
  static String values(UserTable table, StagedRows rows) {
    return IntStream.range(0, table.columns().size())
        .mapToObj(i -> fitted(table.columns().get(i).type(), rows.column(i)))
        .collect(joining(", "));
  }

  /** Only another attempt at the same statement can settle what its first one left. */
  private void requireNoDoubt(@Nullable StagedRows attempt) {
    if (inDoubt != null && !inDoubt.equals(attempt)) {
      throw new AccioException(
              ErrorCode.OUT_OF_RESOURCES,
              "An earlier change to %s ran out of memory.".formatted(table.label()))
          .withHint("Roll the transaction back.");
    }
  }

  /** Removes the rows whose key the table or an earlier row has. */
  private void skipConflicts(StoreConnection sql, StagedRows rows) {
    if (table.primaryKey().isEmpty()) {
      return;
    }
    String place = rows.column(table.columns().size());
    sql.run(
        "DELETE FROM %s WHERE %s NOT IN (SELECT min(%s) FROM %s AS s GROUP BY %s)",
        rows.table(), place, place, rows.table(), keyOf(rows, "s."));
    sql.run(
        "DELETE FROM %s AS s USING %s AS t WHERE %s",
        rows.table(),
        version(),
        table.primaryKey().stream()
            .map(name -> compared("t", name) + " = " + compared(rows, "s.", name))
            .collect(joining(" AND ")));
  }

  private String keyOf(StagedRows rows, String prefix) {
    return table.primaryKey().stream()
        .map(name -> compared(rows, prefix, name))
        .collect(joining(", "));
  }

  private static String fitted(SqlType type, String value) {
    if (!type.kind().isString() || type.precision() == 0) {
      return value;
    }
    return (type.kind() == Kind.CHAR ? "rpad(%s, %s, ' ')" : "left(%s, %s)")
        .formatted(value, type.precision());
  }

  private void check(
      StoreConnection sql, StagedRows rows, @Nullable String number, boolean onConflict) {
    List<Check> checks = new ArrayList<>();
    for (int i = 0; i < table.columns().size(); i++) {
      SqlType type = table.columns().get(i).type();
      String name = table.columns().get(i).name();
      String column = table.label() + "." + name;
      if (!table.isNullable(i)) {
        checks.add(
            new Check(
                "count(%s) < count(*)".formatted(rows.column(i)),
                ErrorCode.NULL_VALUE,
                column + " cannot be NULL.",
                name));
      }
      if (type.kind().isString() && type.precision() > 0) {
        checks.add(
            new Check(
                "max(length(rtrim(%s, ' '))) > %s".formatted(rows.column(i), type.precision()),
                ErrorCode.TOO_LONG,
                "A value is too long for %s, which is %s.".formatted(column, type),
                name));
      }
    }
    if (number != null && onConflict) {
      checks.add(
          new Check(
              "count(DISTINCT row(%1$s)) FILTER (%2$s IS NULL) + count(DISTINCT %2$s) < count(*)"
                  .formatted(keyOf(rows, ""), number),
              ErrorCode.MORE_THAN_ONE_ROW,
              "ON CONFLICT DO UPDATE cannot change a row twice, and two of the new rows have the same key."));
    } else if (number != null) {
      checks.add(
          new Check(
              "count(DISTINCT %s) < count(*)".formatted(number),
              ErrorCode.UNSUPPORTED,
              "UPDATE cannot set a column to a function that gives several rows."));
    }
    if (checks.isEmpty()) {
      return;
    }
    String tests = checks.stream().map(Check::violated).collect(joining(", "));
    int broken = sql.rows("SELECT %s FROM %s", tests, rows.table()).get(0).indexOf("true");
    if (broken >= 0) {
      Check failed = checks.get(broken);
      throw new AccioException(failed.code, failed.message)
          .withTable(table.label())
          .withColumn(failed.column);
    }
  }

  /** Looks for a second row with the key of one of those whose number is above the given one. */
  private void checkKey(StoreConnection sql, long before) {
    List<String> key = table.primaryKey();
    if (key.isEmpty()) {
      return;
    }
    List<List<@Nullable String>> clashes =
        sql.rows(
            """
            SELECT %s FROM %s AS t SEMI JOIN (FROM %s WHERE %s > %d) AS s ON %s
            GROUP BY %s HAVING count(*) > 1 LIMIT 1
            """,
            key.stream()
                .map(name -> "any_value(t.%s)::VARCHAR".formatted(StoredTable.stored(name)))
                .collect(joining(", ")),
            version(),
            added,
            ROW,
            before,
            key.stream()
                .map(name -> compared("t", name) + " = " + compared("s", name))
                .collect(joining(" AND ")),
            key.stream().map(name -> compared("t", name)).collect(joining(", ")));
    if (!clashes.isEmpty()) {
      throw new AccioException(
              ErrorCode.DUPLICATE_KEY,
              "%s would have two rows with the primary key (%s) = (%s)."
                  .formatted(
                      table.label(), String.join(", ", key), String.join(", ", clashes.get(0))))
          .withTable(table.label());
    }
  }

  private String compared(String alias, String column) {
    return equalityKey(position(column), alias + "." + StoredTable.stored(column));
  }

  private String compared(StagedRows rows, String prefix, String column) {
    int position = position(column);
    return equalityKey(
        position, fitted(table.columns().get(position).type(), prefix + rows.column(position)));
  }

  private String equalityKey(int position, String value) {
    return DuckDbSyntax.local()
        .equalityKey(table.columns().get(position).type())
        .orElseThrow()
        .replace("{0}", value);
  }

  private int position(String column) {
    return NamedColumn.names(table.columns()).indexOf(column);
  }
}
