package io.accio.dialect;

import java.sql.SQLException;

/**
 * Stops one session's work from another thread. JDBC has no way that works on a server that hangs,
 * or once the session's own connection has broken.
 */
public interface SessionControl {
  /** Asks the server to stop the session's statement, if it runs one; false if there is no way. */
  default boolean cancel() throws SQLException {
    return false;
  }

  /** Closes the socket without waiting, which wakes a thread that is stuck on it. */
  void disconnect() throws SQLException;

  /** Asks the server to stop what a session that has been disconnected still does. */
  default void end() throws SQLException {
    cancel();
  }
}
