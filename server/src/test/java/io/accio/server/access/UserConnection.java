package io.accio.server.access;

import io.accio.server.TestServer;
import io.accio.workload.server.Database;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.Arrays;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** One user's connection, which gives as text all that the server tells it. */
final class UserConnection implements AutoCloseable {
  static final String PASSWORD = "open-sesame";
  static final String FAILED = "FAILED ";

  private final Connection connection;

  UserConnection(TestServer server, String user) throws SQLException {
    String password = user.equals(TestServer.USER) ? TestServer.PASSWORD : PASSWORD;
    // Each statement is prepared in the server at once, and then used again.
    connection =
        DriverManager.getConnection(
            server.database().as(user, password).url()
                + "&prepareThreshold=1&binaryTransfer=false");
  }

  Connection connection() {
    return connection;
  }

  /** Fails the test if a statement fails. */
  String run(String... statements) {
    String told = attempt(statements);
    if (told.contains(FAILED)) {
      throw new AssertionError(List.of(statements) + ": " + told);
    }
    return told;
  }

  /** The headings, rows, notices and errors of some statements. It goes on after an error. */
  String attempt(String... statements) {
    StringBuilder told = new StringBuilder();
    for (String sql : statements) {
      try {
        told.append(sql.startsWith("COPY") ? copy(sql) : execute(sql));
      } catch (PSQLException e) {
        told.append(FAILED).append(e.getSQLState()).append(' ').append(e.getMessage());
        ServerErrorMessage fields = e.getServerErrorMessage();
        if (fields != null) {
          told.append(
              Arrays.asList(
                  fields.getSchema(),
                  fields.getTable(),
                  fields.getColumn(),
                  fields.getConstraint()));
        }
        told.append('\n');
      } catch (SQLException | IOException e) {
        throw new AssertionError(sql, e);
      }
    }
    return told.toString();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private String copy(String sql) throws SQLException, IOException {
    CopyManager copies = connection.unwrap(PGConnection.class).getCopyAPI();
    if (sql.endsWith("STDIN")) {
      return copies.copyIn(sql, new StringReader("9\tcopied\n")) + " copied\n";
    }
    StringWriter rows = new StringWriter();
    copies.copyOut(sql, rows);
    return rows.toString();
  }

  private String execute(String sql) throws SQLException {
    StringBuilder told = new StringBuilder();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      if (statement.execute()) {
        ResultSet rows = statement.getResultSet();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          told.append(rows.getMetaData().getColumnLabel(i)).append(' ');
        }
        Database.rowsOf(rows).forEach(told::append);
      }
      for (SQLWarning each = statement.getWarnings(); each != null; each = each.getNextWarning()) {
        told.append(each.getMessage());
      }
    }
    return told.append('\n').toString();
  }
}
