package io.accio.server.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.accio.workload.server.Database;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL's JDBC driver sees of Accio what it sees of PostgreSQL. */
class PgJdbcTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "reWriteBatchedInserts=true&autosave=always&cleanupSavepoints=true",
        "preferQueryMode=simple"
      })
  void seesWhatItSeesOfPostgres(String options) throws SQLException {
    assertThat(transcript(Clients.server().database(), options))
        .containsExactlyElementsOf(transcript(Clients.reference(), options));
  }

  private static List<Object> transcript(Database database, String options) throws SQLException {
    List<Object> seen = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(database.url() + "&" + options)) {
      repeatQuery(connection, seen);
      connection.setAutoCommit(false);
      fetchInParts(connection, seen);
      write(connection, seen);
      seen.add(
          List.of(
              connection.isValid(5), connection.getTransactionIsolation(), connection.getSchema()));
    }
    return seen;
  }

  /** From the sixth run on, the driver names the statement and asks for binary values. */
  private static void repeatQuery(Connection connection, List<Object> seen) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement(
            "SELECT * FROM shop.kinds WHERE id = ANY(?) AND (instant < ? OR doc ?? ? OR flag IS NULL) ORDER BY id")) {
      for (int run = 0; run < 7; run++) {
        query.setArray(1, connection.createArrayOf("int4", new Integer[] {1, 2}));
        query.setObject(2, OffsetDateTime.parse("2030-01-01T00:00Z"));
        query.setString(3, "a");
        seen.add(texts(query.executeQuery()));
      }
    }
  }

  /** For a binary bytea, the driver's getString gives the address of an array. */
  private static List<String> texts(ResultSet rows) throws SQLException {
    List<String> texts = new ArrayList<>();
    while (rows.next()) {
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        texts.add(
            rows.getObject(i) instanceof byte[] bytes
                ? Arrays.toString(bytes)
                : String.valueOf(rows.getString(i)));
      }
    }
    return texts;
  }

  private static void fetchInParts(Connection connection, List<Object> seen) throws SQLException {
    connection.setReadOnly(true);
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    try (Statement first = connection.createStatement();
        Statement second = connection.createStatement()) {
      first.setFetchSize(70);
      second.setFetchSize(1);
      ResultSet orders = first.executeQuery("SELECT id, total FROM shop.orders ORDER BY id");
      ResultSet customers = second.executeQuery("SELECT name FROM shop.customer ORDER BY id");
      seen.add(Database.rowsOf(customers));
      seen.add(Database.rowsOf(orders).toString());
    }
    connection.commit();
    connection.setReadOnly(false);
  }

  private static void write(Connection connection, List<Object> seen) throws SQLException {
    try (Statement statement = connection.createStatement();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO notes VALUES (?, ?)")) {
      statement.execute("CREATE TABLE notes (id integer PRIMARY KEY, note text)");
      seen.add(insertAll(insert, 1, 2, 3));
      Savepoint savepoint = connection.setSavepoint();
      seen.add(
          catchThrowableOfType(BatchUpdateException.class, () -> insertAll(insert, 4, 1))
              .getSQLState());
      connection.rollback(savepoint);
      seen.add(statement.executeUpdate("UPDATE notes SET note = NULL WHERE id > 1"));
      seen.add(Database.rowsOf(statement.executeQuery("TABLE notes ORDER BY id")));
    }
    connection.rollback();
  }

  private static String insertAll(PreparedStatement insert, int... ids) throws SQLException {
    for (int id : ids) {
      insert.setInt(1, id);
      insert.setString(2, "note " + id);
      insert.addBatch();
    }
    return Arrays.toString(insert.executeBatch());
  }
}
