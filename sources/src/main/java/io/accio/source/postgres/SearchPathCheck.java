package io.accio.source.postgres;

import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.jdbc.ResultSets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Finds the functions that would mean something else in our sessions. Those {@linkplain
 * PostgresSettings#ADD_OWN_SCHEMAS leave some schemas} off the search path, so that in the
 * function's body citext's {@code =} would silently become text's.
 */
final class SearchPathCheck {
  /** Whether the function {@code f} finds the names in its body on its caller's search path. */
  private static final String SEARCHES_PATH =
      """
      f.oid >= 16384 AND lanpltrusted AND prosqlbody IS NULL
        AND NOT EXISTS (SELECT FROM unnest(proconfig) setting WHERE setting ^@ 'search_path=')
        AND NOT EXISTS (
          SELECT FROM pg_depend WHERE classid = f.tableoid AND objid = f.oid AND deptype = 'e'
        )""";

  /**
   * All the code that some objects may run on their caller's path: the rules of views, policies,
   * and the users' functions behind calls, operators and aggregates. A body is text to the server,
   * so it is taken to use every name that it contains. The CASE keeps queries that reach no
   * function from reading {@code pg_settings}, which is slow.
   */
  private static final String REACHED =
      """
      WITH RECURSIVE left_out AS MATERIALIZED (
        SELECT n.oid, nspname FROM pg_settings s, regexp_matches(reset_val, '"((?:[^"]|"")*)"|([^\\s,]+)', 'g') AS entry
        JOIN pg_namespace n
          ON nspname = replace(coalesce(replace(entry[1], '""', '"'), lower(entry[2])), '$user', current_user)
        WHERE s.name = 'search_path' AND nspname <> ALL (current_schemas(true))
          AND has_schema_privilege(n.oid, 'USAGE')),
      reached(catalog, oid) AS (
        %s
        UNION
        SELECT used.* FROM reached o, LATERAL (
          SELECT r.tableoid, r.oid FROM pg_class c JOIN pg_rewrite r ON ev_class = c.oid
          WHERE c.tableoid = o.catalog AND c.oid = o.oid AND relkind = 'v' AND ev_type = '1'
          UNION ALL
          SELECT tableoid, oid FROM pg_policy WHERE o.catalog = 'pg_class'::regclass AND polrelid = o.oid
          UNION ALL
          SELECT refclassid, refobjid FROM pg_depend
          WHERE classid = o.catalog AND objid = o.oid AND classid <> 'pg_class'::regclass
            AND refclassid IN ('pg_class'::regclass, 'pg_proc'::regclass, 'pg_operator'::regclass)
          UNION ALL
          SELECT named.tableoid, named.oid FROM pg_proc f, LATERAL (
            SELECT tableoid, oid, proname FROM pg_proc WHERE oid >= 16384
            UNION ALL SELECT tableoid, oid, oprname FROM pg_operator WHERE oid >= 16384
            UNION ALL SELECT tableoid, oid, relname FROM pg_class WHERE oid >= 16384 AND (relkind = 'v' OR relrowsecurity)
          ) named (tableoid, oid, name)
          WHERE CASE WHEN o.catalog = 'pg_proc'::regclass THEN EXISTS (SELECT FROM left_out) END
            AND f.oid = o.oid AND prolang NOT IN (12, 13) AND strpos(lower(prosrc), lower(name)) > 0
        ) used
        WHERE NOT EXISTS (
          SELECT FROM pg_proc f, unnest(proconfig) setting
          WHERE f.tableoid = o.catalog AND f.oid = o.oid AND setting ^@ 'search_path=' OFFSET 0)),
      searching AS MATERIALIZED (
        SELECT f.oid, proname, lower(prosrc) AS body FROM reached o
        JOIN pg_proc f ON f.tableoid = o.catalog AND f.oid = o.oid JOIN pg_language l ON l.oid = prolang
        WHERE %s)
      """;

  /**
   * Only a name that {@code pg_catalog} has too could resolve differently without an error. Some
   * keywords stand for an operator.
   */
  private static final String AFFECTED_FUNCTION =
      reachedFrom("SELECT 'pg_class'::regclass::oid, CAST(? AS regclass)::oid")
          + """
          SELECT f.oid::regprocedure::text, nspname FROM searching f, LATERAL (
            SELECT nspname FROM left_out WHERE EXISTS (
              SELECT FROM pg_operator o WHERE oprnamespace = left_out.oid
                AND (strpos(body, oprname) > 0
                  OR body ~ '\\m(between|case|distinct|i?like|in|natural|nullif|similar|using)\\M')
                AND EXISTS (SELECT FROM pg_operator WHERE oprname = o.oprname AND oid < 16384))
            OR EXISTS (
              SELECT FROM pg_proc g WHERE g.oid >= 16384 AND pronamespace = left_out.oid
                AND strpos(body, g.proname) > 0
                AND EXISTS (SELECT FROM pg_proc WHERE proname = g.proname AND oid < 16384))
            LIMIT 1) missed
          LIMIT 1""";

  private static final String SEARCHING_FUNCTION =
      reachedFrom("SELECT 'pg_proc'::regclass::oid, unnest(CAST(? AS oid[]))")
          + "SELECT proname, nspname FROM searching, left_out LIMIT 1";

  /** A function that finds its names on a search path, and a schema that ours lacks. */
  record Reliance(String function, String schema) {
    String problem() {
      return "%s may rely on the schema %s, which Accio's sessions do not search, as it overloads a built-in name"
          .formatted(function, schema);
    }

    String hint() {
      return "In the source, run ALTER FUNCTION " + function + " SET search_path FROM CURRENT.";
    }
  }

  private SearchPathCheck() {}

  /** Throws if reading this view, or table with a policy, may give other rows in our sessions. */
  static void require(Connection connection, Table table) throws SQLException {
    Optional<Reliance> reliance = find(connection, AFFECTED_FUNCTION, table.from());
    if (reliance.isPresent()) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "%s is not read: %s.".formatted(table, reliance.get().problem()))
          .withSource(table.source())
          .withHint(reliance.get().hint());
    }
  }

  /**
   * For a call that a query makes itself, whatever the bodies hold.
   *
   * @param functions an array of their identifiers
   */
  static Optional<Reliance> ofCall(Connection connection, String functions) throws SQLException {
    return find(connection, SEARCHING_FUNCTION, functions);
  }

  private static Optional<Reliance> find(Connection connection, String sql, String start)
      throws SQLException {
    return ResultSets.query(
            connection, sql, row -> new Reliance(row.getString(1), row.getString(2)), start)
        .stream()
        .findFirst();
  }

  private static String reachedFrom(String start) {
    return REACHED.formatted(start, SEARCHES_PATH);
  }
}
