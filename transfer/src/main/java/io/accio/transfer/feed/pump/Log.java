package io.accio.transfer.feed.pump;

import io.accio.transfer.feed.Position;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What a {@link Pump} needs of one source's log. */
public interface Log {
  /** A position after every transaction that has committed. */
  Position end(Connection connection) throws SQLException;

  /**
   * Starts to fill the inbox with the log's messages: from the position if the log still reaches
   * back there, and otherwise from now.
   */
  LogSession connect(@Nullable Position from, Control control, Inbox inbox)
      throws SQLException, InterruptedException;
}
