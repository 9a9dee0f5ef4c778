package io.accio.dialect.postgres;

import io.accio.dialect.SessionControl;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.QueryExecutor;

/** Cancels with the protocol's own request, which takes no session and holds a secret key. */
final class PostgresSession implements SessionControl {
  /**
   * Makes the server notice that we have gone, even if we are killed or the network fails: it would
   * otherwise finish its query and keep its locks for hours. Some systems refuse these settings.
   */
  private static final String WATCH_THE_CLIENT =
      """
      SELECT set_config('client_connection_check_interval', '500', false), \
      set_config('tcp_keepalives_idle', '30', false), \
      set_config('tcp_keepalives_interval', '10', false), \
      set_config('tcp_keepalives_count', '6', false) \
      WHERE version() LIKE '%linux%'""";

  private final QueryExecutor protocol;

  PostgresSession(Connection connection) throws SQLException {
    this.protocol = connection.unwrap(BaseConnection.class).getQueryExecutor();
    try (Statement statement = connection.createStatement()) {
      statement.execute(WATCH_THE_CLIENT);
    }
  }

  @Override
  public boolean cancel() throws SQLException {
    protocol.sendQueryCancel();
    return true;
  }

  @Override
  public void disconnect() {
    protocol.abort();
  }
}
