package io.accio.engine;

import io.accio.config.ErrorCode;
import io.accio.setting.Settings;
import java.util.List;
import java.util.OptionalLong;

/** What a statement gives: rows, or word that it is done. */
public sealed interface Outcome {
  /**
   * Rows, which the caller must close.
   *
   * @param endless whether they come as things happen, until they are closed or cancelled; so they
   *     should be shown one by one
   * @param command such as {@code SELECT} or {@code FETCH}
   * @param binary whether they are from a cursor that was declared BINARY
   */
  record Result(QueryResult result, boolean endless, String command, boolean binary)
      implements Outcome {
    public Result(QueryResult result, boolean endless) {
      this(result, endless, "SELECT", false);
    }

    /** As PostgreSQL words the end of so many rows, such as {@code SELECT 3} or {@code SHOW}. */
    public String tag(long rows) {
      return command.equals("SELECT") || command.equals("FETCH") ? command + " " + rows : command;
    }
  }

  /**
   * The end of a statement that gives no rows.
   *
   * @param command such as {@code INSERT} or {@code CREATE MATERIALIZED VIEW}
   * @param rows how many it changed, if it is one that counts them
   * @param messages what the user should know of it
   */
  record Done(String command, OptionalLong rows, List<Notice> messages) implements Outcome {
    static Done of(String command) {
      return of(command, List.of());
    }

    static Done of(String command, List<String> notices) {
      return new Done(command, OptionalLong.empty(), notices.stream().map(Notice::of).toList());
    }

    static Done warning(String command, ErrorCode code, String message) {
      return new Done(command, OptionalLong.empty(), List.of(Notice.warning(code, message)));
    }

    /** The text of each message. */
    public List<String> notices() {
      return messages.stream().map(Notice::message).toList();
    }

    Done withMessagesShownUnder(Settings settings) {
      return messages.isEmpty()
          ? this
          : new Done(
              command,
              rows,
              messages.stream().filter(each -> each.isShownUnder(settings)).toList());
    }

    /** As PostgreSQL words it, such as {@code UPDATE 3} or {@code INSERT 0 1}. */
    public String tag() {
      return rows.isEmpty()
          ? command
          : command + (command.equals("INSERT") ? " 0 " : " ") + rows.getAsLong();
    }
  }
}
