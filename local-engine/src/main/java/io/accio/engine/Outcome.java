package io.accio.engine;

import java.util.List;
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
   * @param notices what the user should know of it, each in sentences
   */
  record Done(String command, OptionalLong rows, List<String> notices) implements Outcome {
    static Done of(String command) {
      return of(command, List.of());
    }

    static Done of(String command, List<String> notices) {
      return new Done(command, OptionalLong.empty(), List.copyOf(notices));
    }

    /** As PostgreSQL words it, such as {@code UPDATE 3} or {@code INSERT 0 1}. */
    public String tag() {
      return rows.isEmpty()
          ? command
          : command + (command.equals("INSERT") ? " 0 " : " ") + rows.getAsLong();
    }
  }
}
