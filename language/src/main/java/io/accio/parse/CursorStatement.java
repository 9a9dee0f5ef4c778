package io.accio.parse;

import org.jspecify.annotations.Nullable;

/** A statement that opens, reads or closes a cursor. */
public sealed interface CursorStatement extends Statement {
  /**
   * DECLARE.
   *
   * @param hold whether the cursor outlasts the commit of its transaction
   * @param query a query or a SUBSCRIBE
   */
  record Declare(Name name, boolean binary, boolean hold, Statement query)
      implements CursorStatement {
    @Override
    public int parameterCount() {
      return query.parameterCount();
    }
  }

  /** FETCH. */
  record Fetch(Name name, Direction direction, long count)
      implements CursorStatement, Statement.Read {}

  /** MOVE, which passes over the rows that a FETCH would give. */
  record Move(Fetch fetch) implements CursorStatement {}

  /** CLOSE, or with no name CLOSE ALL. */
  record Close(@Nullable Name name) implements CursorStatement {}

  /** Which rows a FETCH's count chooses. */
  enum Direction {
    /** So many of the next. */
    FORWARD,
    /** The one that is so far ahead. */
    RELATIVE,
    /** The one with that number. */
    ABSOLUTE
  }
}
