package io.accio.source.postgres;

import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.source.jdbc.ResultSets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * Refuses a view, or a table with a policy, that calls a function which would mean something else
 * in our sessions. Those {@linkplain PostgresSettings#ADD_OWN_SCHEMAS leave some schemas} off the
 * search path, so that in the function's body citext's {@code =} would silently become text's.
 */
final class SearchPathCheck {
  /**
   * A body is text to the server, so it is taken to use every name that it contains. Only a name
   * that {@code pg_catalog} has too could resolve differently without an error.
   */
  private static final String AFFECTED_FUNCTION =
      """
      WITH RECURSIVE relation(oid) AS (
        SELECT CAST(? AS regclass)::oid
        UNION
        SELECT refobjid FROM relation JOIN pg_rewrite r ON ev_class = relation.oid
        JOIN pg_depend ON classid = r.tableoid AND objid = r.oid AND refclassid = 'pg_class'::regclass
        JOIN pg_class c ON c.oid = ev_class AND c.relkind = 'v'),
      code(catalog, oid) AS (
        SELECT r.tableoid, r.oid FROM relation JOIN pg_rewrite r ON ev_class = relation.oid
        JOIN pg_class c ON c.oid = ev_class AND c.relkind = 'v'
        UNION ALL
        SELECT p.tableoid, p.oid FROM relation JOIN pg_policy p ON polrelid = relation.oid),
      called(oid) AS (
        SELECT refobjid FROM code
        JOIN pg_depend ON classid = catalog AND objid = code.oid AND refclassid = 'pg_proc'::regclass
        UNION
        SELECT callee.oid FROM called JOIN pg_proc f USING (oid) JOIN pg_proc callee
          ON callee.oid >= 16384 AND callee.prolang NOT IN (12, 13)
          AND strpos(lower(f.prosrc || coalesce(pg_get_function_sqlbody(f.oid), '')), lower(callee.proname)) > 0),
      left_out AS MATERIALIZED (
        SELECT n.oid, nspname FROM pg_settings s, regexp_split_to_table(reset_val, ',') AS entry
        JOIN pg_namespace n ON nspname = replace(btrim(entry, ' "'), '$user', current_user)
        WHERE s.name = 'search_path' AND nspname <> ALL (current_schemas(true))
          AND EXISTS (SELECT FROM called))
      SELECT f.oid::regprocedure::text, nspname
      FROM called JOIN pg_proc f USING (oid) JOIN pg_language l ON l.oid = prolang, left_out
      WHERE %s AND (
        EXISTS (SELECT FROM pg_operator o WHERE oprnamespace = left_out.oid AND strpos(f.prosrc, oprname) > 0
          AND EXISTS (SELECT FROM pg_operator WHERE oprname = o.oprname AND oid < 16384))
        OR EXISTS (SELECT FROM pg_proc g WHERE g.oid >= 16384 AND pronamespace = left_out.oid
          AND strpos(lower(f.prosrc), g.proname) > 0
          AND EXISTS (SELECT FROM pg_proc WHERE proname = g.proname AND oid < 16384)))
      LIMIT 1"""
          .formatted(PostgresFunction.SEARCHES_PATH);

  private SearchPathCheck() {}

  static void require(Connection connection, Table table) throws SQLException {
    List<AccioException> refusals =
        ResultSets.query(
            connection,
            AFFECTED_FUNCTION,
            row ->
                new AccioException(
                        ErrorCode.UNSUPPORTED,
                        "%s is not read: it calls %s, which may rely on the schema %s. Accio's sessions do not search that, as it overloads a built-in name."
                            .formatted(table, row.getString(1), row.getString(2)))
                    .withSource(table.source())
                    .withHint(
                        "In the source, run ALTER FUNCTION %s SET search_path FROM CURRENT."
                            .formatted(row.getString(1))),
            table.from());
    if (!refusals.isEmpty()) {
      throw refusals.get(0);
    }
  }
}
