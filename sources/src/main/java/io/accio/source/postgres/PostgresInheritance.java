package io.accio.source.postgres;

import io.accio.catalog.Table;
import io.accio.dialect.Templates;
import io.accio.dialect.postgres.PostgresConstants;
import io.accio.source.jdbc.ResultSets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps the statements of one snapshot to the same partitions and children.
 *
 * <p>PostgreSQL plans a statement over those that a table has now. A reader's locks keep any from
 * being removed, and one that is being detached concurrently stays in older snapshots. But nothing
 * keeps ATTACH PARTITION or INHERIT from adding one, whose rows only later statements would see. So
 * the parts of a split read leave it out, and any other statement is checked afterwards.
 */
public final class PostgresInheritance {
  /** A query of {@code pg_inherits} answers from the snapshot. */
  private static final String FAMILY =
      """
      .tableoid IN (WITH RECURSIVE family(member) AS (SELECT CAST(CAST(%s AS regclass) AS oid) \
      UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN family ON inhparent = member) \
      SELECT member FROM family)""";

  private static final Pattern TESTS_FAMILY =
      Pattern.compile(Pattern.quote(FAMILY).replace("%s", "\\EE?'(?:[^']|'')*+'\\Q"));
  private static final Pattern SCAN = Pattern.compile("\\b(FROM|JOIN)\\b");

  /**
   * The tables that we have read, and so locked, and that may have got a parent since the snapshot.
   * That rewrites their rows in {@code pg_attribute}, of which currtid2 finds the newest version.
   */
  private static final String SUSPECTS =
      """
      SELECT o.identity,
        o.type = 'table' AND c.relhassubclass IS NOT TRUE AND pg_relation_size(l.relation) = 0,
        has_any_column_privilege(l.relation, 'SELECT') AND NOT row_security_active(l.relation)
          AND has_schema_privilege(CAST(o.schema AS regnamespace), 'USAGE')
      FROM (
        SELECT relation FROM pg_locks
        WHERE pid = pg_backend_pid() AND relation >= 16384
          AND (NOT EXISTS (SELECT FROM pg_class WHERE oid = relation) OR EXISTS (
            SELECT FROM pg_attribute WHERE attrelid = relation AND attnum > 0
              AND CASE WHEN xmax <> 0 THEN currtid2('pg_catalog.pg_attribute', ctid) <> ctid END))
        OFFSET 0) l
      LEFT JOIN pg_class c ON c.oid = l.relation,
        pg_identify_object(CAST('pg_catalog.pg_class' AS regclass), l.relation, 0) o
      WHERE o.type IN ('table', 'foreign table')""";

  private record Suspect(String name, boolean empty, boolean readable) {}

  private final Connection connection;

  /** While we have a table locked, it can gain no row that our snapshot would see. */
  private final Set<String> withoutRows = new HashSet<>();

  /** For the transaction that a connection is in. */
  public PostgresInheritance(Connection connection) {
    this.connection = connection;
  }

  /**
   * The condition that a parent's row lies in a table that the snapshot has as part of it. In it,
   * {@code {0}} stands for the parent's alias.
   */
  public static String inFamily(Table parent) {
    return "{0}" + FAMILY.formatted(Templates.escape(PostgresConstants.quote(parent.from())));
  }

  /** A table that has been added since the snapshot, and whose rows a statement may have read. */
  public Optional<String> addedTableReadBy(String sql) throws SQLException {
    return readsOnlyAFamily(sql) ? Optional.empty() : addedTable();
  }

  /** A table that has been added since the snapshot, has rows in it, and is locked by us. */
  public Optional<String> addedTable() throws SQLException {
    List<Suspect> suspects =
        ResultSets.query(
            connection,
            SUSPECTS,
            row -> new Suspect(row.getString(1), row.getBoolean(2), row.getBoolean(3)));
    for (Suspect suspect : suspects) {
      if (!suspect.empty() && !withoutRows.contains(suspect.name())) {
        if (!suspect.readable() || hasRows(suspect.name())) {
          return Optional.of(suspect.name());
        }
        withoutRows.add(suspect.name());
      }
    }
    return Optional.empty();
  }

  /** Whether it has one scan, under {@link #inFamily}. Any other FROM errs on the safe side. */
  private static boolean readsOnlyAFamily(String sql) {
    Matcher test = TESTS_FAMILY.matcher(sql);
    return test.find() && SCAN.matcher(test.replaceFirst("")).results().count() == 1;
  }

  /** Even a table that is newer than the snapshot has some, if they were loaded with FREEZE. */
  private boolean hasRows(String table) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      return statement.executeQuery("SELECT FROM " + table + " LIMIT 1").next();
    }
  }
}
