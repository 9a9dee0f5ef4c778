package io.accio.dialect;

import com.google.common.base.Throwables;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** What a kind of database can tell about how well a source is set up. It only reads. */
public interface Checkup {
  /** Looks at the server and the account through one of the source's connections. */
  List<Finding> examine(Connection connection) throws SQLException;

  /** What to do about a failure to connect, if its message leaves that unsaid. */
  default Optional<String> remedy(SQLException refusal) {
    if (Objects.requireNonNullElse(refusal.getSQLState(), "").startsWith("28")) {
      return Optional.of(
          "Correct the source's \"username\" and \"password\", or have the server admit this account from this machine.");
    }
    Throwable root = Throwables.getRootCause(refusal);
    if (root instanceof UnknownHostException) {
      return Optional.of("This machine does not know the host's name. Correct it in the url.");
    }
    if (root instanceof SocketException || root instanceof SocketTimeoutException) {
      return Optional.of(
          "Start the server, or correct the host and port in the url. A firewall may also be in the way.");
    }
    return Optional.empty();
  }

  /** The product and its version, as its driver gives them. */
  static String product(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductName()
        + " "
        + connection.getMetaData().getDatabaseProductVersion();
  }
}
