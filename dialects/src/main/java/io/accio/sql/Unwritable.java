package io.accio.sql;

/** Something that a dialect's allow-list does not have. The message names it. */
public final class Unwritable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Unwritable(String what) {
    // The planner asks often, and never looks at a stack trace.
    super(what, null, false, false);
  }
}
