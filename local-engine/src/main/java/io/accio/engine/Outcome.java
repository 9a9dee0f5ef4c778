package io.accio.engine;

import java.util.OptionalLong;

/** What a statement gives: rows, or word that it is done. */
public sealed interface Outcome {
  /**
   * Rows, which the caller must close.
   *
   * @param endless whether they come as things happen, until they are closed or cancelled; so they
   *     should be shown one by one
   */
  record Result(QueryResult result, boolean endless) implements Outcome {}

  /**
   * The end of a statement that gives no rows.
   *
   * @param command such as {@code INSERT} or {@code CREATE MATERIALIZED VIEW}
   * @param rows how many it changed, if it is one that counts them
   */
  record Done(String command, OptionalLong rows) implements Outcome {
    static Done of(String command) {
      return new Done(command, OptionalLong.empty());
    }

    /** As PostgreSQL words it, such as {@code UPDATE 3} or {@code INSERT 0 1}. */
    public String tag() {
      return rows.isEmpty()
          ? command
          : command + (command.equals("INSERT") ? " 0 " : " ") + rows.getAsLong();
    }
  }
}
