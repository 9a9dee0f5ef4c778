package io.accio.core;

/**
 * What the planner does beyond plain pushdown. Each can be switched off; none changes an answer.
 */
public enum Optimization {
  /** Turns correlated sub-queries into joins. */
  DECORRELATION,
  /** Makes an outer join inner where a join above it drops the rows that it pads. */
  OUTER_JOIN_REDUCTION,
  /** Computes only the rows and columns of a WITH query that one of its readers wants. */
  SHARED_QUERY_PRUNING,
  /** Copies filters across join equalities, and takes single-table filters out of ORs. */
  DERIVED_FILTERS,
  /** Sends the join keys of one side into the query of the other. */
  KEY_FILTERS,
  /** Aggregates in a source below a join with another, and fetches a semi-join's rows once each. */
  PARTIAL_AGGREGATES,
  /** Fetches only the first rows where the operators above a LIMIT allow it. */
  EARLY_LIMITS,
  /** Runs equal pushdowns once. */
  SHARED_FETCHES,
  /** Reads a large result in parts. */
  SPLITS,
  /** Reads a replica in the place of its table. */
  REPLICAS,
  /** Reads a materialized view in the place of what it has computed. */
  VIEW_MATCHING
}
