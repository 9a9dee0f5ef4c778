package io.accio.server.service;

import io.accio.config.AccioException;
import io.accio.config.EventLog;
import io.accio.engine.Accio;
import io.accio.engine.QueryResult;
import io.accio.engine.Rows;

/**
 * Loads the planner, DuckDB's functions and the catalog's tables before the server listens, which
 * would otherwise cost the first client over a second. It contacts no source.
 */
final class EngineWarmup {
  private static final String QUERY =
      """
      SELECT relname, attname, format_type(atttypid, atttypmod), c.oid::regclass::text,
        (SELECT count(*) FROM pg_constraint WHERE conrelid = c.oid),
        ARRAY(SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid)
      FROM pg_namespace n JOIN pg_class c ON relnamespace = n.oid
      LEFT JOIN pg_attribute ON attrelid = c.oid
      WHERE nspname = 'pg_catalog' AND relname ~ '^pg_am$' AND pg_table_is_visible(c.oid)
      ORDER BY attnum""";

  private EngineWarmup() {}

  static void run(Accio accio) {
    try (QueryResult result = accio.query(QUERY)) {
      for (Rows rows = result.rows(); rows.next(); ) {
        rows.text(0);
      }
    } catch (AccioException e) {
      EventLog.ignored("The server starts without its warm-up", e);
    }
  }
}
