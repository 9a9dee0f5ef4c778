package io.accio.sql;

import io.accio.algebra.Window;
import io.accio.dialect.Syntax;

/**
 * The syntax of an engine that can be trusted only with simple SELECTs. Each computes on the plain
 * columns of the one below it, no two columns of a statement share a name, and a join is on equal
 * columns, with {@code SEMI} and {@code ANTI} in place of EXISTS.
 */
public interface StepwiseSyntax extends Syntax {
  /** Whether an outer, semi- or anti-join may test more than its equal columns. */
  boolean joinsOnAnyCondition();

  /** Whether it partitions, orders and frames rows for this function as we do. */
  boolean allows(Window.Over over);

  /** Whether this SQL may be a branch of a CASE, which an engine may compute for every row. */
  default boolean allowsBranch(String sql) {
    return true;
  }
}
