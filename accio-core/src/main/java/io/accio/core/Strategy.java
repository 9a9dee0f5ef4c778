package io.accio.core;

/** How the planner decides which joins run in a source. */
public enum Strategy {
  /** Pushes the joins that the cost model says pay, the most rewarding first. */
  BENEFIT,
  /** Orders the joins greedily as if on one site, then places each. */
  GOO,
  /** Tries every order and placement of up to 12 tables, and is {@link #BENEFIT} beyond that. */
  DPSIZE,
  /** Pushes every join within one source that is not a cross product. */
  PUSHDOWN,
  /** Pushes no join. */
  NOPUSH
}
