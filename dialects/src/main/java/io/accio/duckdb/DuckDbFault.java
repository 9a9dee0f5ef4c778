package io.accio.duckdb;

/**
 * Every fault of the bundled DuckDB that Accio works around. The code for each is marked {@link
 * Workaround}, and the executor's {@code DuckDbFaultTest} fails when one is gone.
 *
 * <p>Where DuckDB differs from PostgreSQL by design, the allow-list translates the call instead.
 */
public enum DuckDbFault {
  /** Statistics propagation takes a LIKE on a CASE for a test of the column in the CASE. */
  LIKE_ON_CASE,
  /** The rewrites that pass an aggregate's inner state around can mistake it for a value. */
  AGGREGATE_STATE_AS_VALUE,
  /** On Arm, a comparison of 128-bit decimals gives arbitrary bytes unless it only selects rows. */
  WIDE_DECIMAL_COMPARISON,
  /** A sub-query over no rows loses the row of its empty grouping set. */
  LOST_GRAND_TOTAL,
  /** A correlated aggregate over no rows can lose its one row, unless it has a count. */
  LOST_AGGREGATE_ROW,
  /** The optimizer loses track of an outer column in HAVING. */
  OUTER_COLUMN_IN_HAVING,
  /** The optimizer loses track of a column in some nested lateral joins. */
  NESTED_LATERAL_JOINS,
  /** The optimizer cannot copy a WITH query that passes one column twice to a function of ours. */
  REPEATED_ARGUMENT,
  /** A window's key may not be able to raise an error of ours. */
  FALLIBLE_WINDOW_KEY,
  /** One query's internal error fails all later queries of every session. */
  DATABASE_INVALIDATION,
  /** A commit that checkpoints and fails stays in memory, though it is in no file. */
  CHECKPOINT_IN_COMMIT,
  /** A commit that runs out of memory leaves its table damaged in memory. */
  DAMAGE_BY_FAILED_COMMIT,
  /** A CREATE or DROP that runs out of memory can keep its name locked after the rollback. */
  NAME_LOCKED_BY_FAILED_DDL,
  /** Opening a file of unstated type closes it once, which drops this process's lock on it. */
  LOCK_LOST_ON_OPEN,
  /** The driver drops the reason when a streamed query fails before its first rows. */
  LOST_ERROR_MESSAGE,
  /** The driver's {@code cancel} does nothing while rows are being fetched. */
  CANCEL_IGNORED_IN_FETCH,
  /** The driver closes a prepared statement that fails. */
  STATEMENT_CLOSED_BY_FAILURE,
  /** The driver lists indexes without their columns. */
  INDEX_WITHOUT_COLUMNS,
  /** The Arrow export turns an interval into nanoseconds and does not notice an overflow. */
  INTERVAL_EXPORT_OVERFLOW;

  /** Marks code that can go, wholly or in part, once DuckDB no longer has these faults. */
  public @interface Workaround {
    DuckDbFault[] value();
  }
}
