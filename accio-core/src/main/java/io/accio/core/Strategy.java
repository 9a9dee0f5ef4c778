package io.accio.core;

/** How the planner decides which joins run in a source. */
public enum Strategy {
  /** Pushes the joins that the cost model says pay, the most rewarding first. */
  BENEFIT,
  /** Pushes every join within one source that is not a cross product. */
  PUSHDOWN,
  /** Pushes no join. */
  NOPUSH
}
