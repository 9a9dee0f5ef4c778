package io.accio.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.workload.server.Database;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.postgresql.fastpath.FastpathArg;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** The parts of the protocol on which PostgreSQL's JDBC driver builds. */
class PgjdbcProtocolTest {
  private final TestServer server = TestServer.shared();

  @Test
  void aStatementIsRunOnIntoTheBinaryFormat() throws SQLException {
    TestServer.source()
        .execute(
            "CREATE TABLE lookup (id int PRIMARY KEY, code char(4))",
            "INSERT INTO lookup SELECT n, 'c' || n FROM generate_series(1, 9) n");
    try (Connection connection = server.connect();
        PreparedStatement lookup =
            connection.prepareStatement(
                "SELECT id * 1.5 FROM pg.lookup WHERE id = ? AND code = ?")) {
      for (int id = 1; id <= 9; id++) {
        lookup.setInt(1, id);
        lookup.setString(2, "c" + id + " ");
        assertThat(Database.rowsOf(lookup.executeQuery())).containsExactly(List.of("" + id * 1.5));
      }
    }
  }

  @Test
  void rowsAreFetchedInParts() throws SQLException {
    try (Connection connection = server.connect("defaultRowFetchSize=1000");
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      ResultSet rows =
          statement.executeQuery("SELECT n FROM generate_series(1, 5000) n ORDER BY n");
      int count = 0;
      while (rows.next()) {
        assertThat(rows.getInt(1)).isEqualTo(++count);
      }
      assertThat(count).isEqualTo(5000);
    }
  }

  @Test
  void aBatchThatFailsLeavesNoRow() throws SQLException {
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO once VALUES (?)")) {
      statement.execute("CREATE TEMP TABLE once (n int PRIMARY KEY)");
      for (int n : List.of(1, 2, 1, 3)) {
        insert.setInt(1, n);
        insert.addBatch();
      }

      assertThatThrownBy(insert::executeBatch).isInstanceOf(BatchUpdateException.class);
      assertThat(Database.rowsOf(statement.executeQuery("TABLE once"))).isEmpty();
    }
  }

  @Test
  void aStatementIsPreparedAgainWhenItsTableChanges() throws SQLException {
    TestServer.source().execute("CREATE TABLE changing AS SELECT 1 AS n");
    try (Connection connection = server.connect("prepareThreshold=1");
        PreparedStatement all = connection.prepareStatement("SELECT * FROM pg.changing")) {
      all.executeQuery().close();
      all.executeQuery().close();
      TestServer.source().execute("ALTER TABLE changing ALTER n TYPE text USING 'one'");

      assertThat(Database.rowsOf(all.executeQuery())).containsExactly(List.of("one"));
    }
  }

  @Test
  void aNewStatementSeesAChangedTableAtOnce() throws SQLException {
    TestServer.source().execute("CREATE TABLE growing AS SELECT 1 AS a");
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SELECT * FROM pg.growing");
      TestServer.source().execute("ALTER TABLE growing ADD b int DEFAULT 2");
      // Within a transaction, the driver cannot hide an error by trying again.
      connection.setAutoCommit(false);

      assertThat(Database.rowsOf(statement.executeQuery("SELECT * FROM pg.growing")))
          .containsExactly(List.of("1", "2"));
    }
  }

  @Test
  void errorsHaveTheirFields() throws SQLException {
    TestServer.source().execute("CREATE TABLE named (name text)");
    ServerErrorMessage typo = error("SELECT '😀'; SELECT nme FROM pg.named");

    assertThat(typo.getSQLState()).isEqualTo("42703");
    assertThat(typo.getHint()).contains("name");
    assertThat(typo.getPosition()).isEqualTo(20);
    ServerErrorMessage missing =
        error("CREATE TEMP TABLE strict (n int NOT NULL); INSERT INTO strict VALUES (NULL)");
    assertThat(List.of(missing.getTable(), missing.getColumn())).containsExactly("strict", "n");
    assertThat(error("LISTEN news").getSQLState()).isEqualTo("0A000");
  }

  @Test
  @SuppressWarnings("deprecation") // The driver has no other way to send a FunctionCall.
  void aFunctionCallIsRefusedAndTheSessionGoesOn() throws SQLException {
    try (Connection connection = server.connect()) {
      var calls = connection.unwrap(PGConnection.class).getFastpathAPI();

      assertThatThrownBy(() -> calls.fastpath(1, new FastpathArg[0]))
          .hasFieldOrPropertyWithValue("SQLState", "0A000");
      assertThat(connection.isValid(10)).isTrue();
    }
  }

  private ServerErrorMessage error(String sql) throws SQLException {
    try (Connection connection = server.connect("preferQueryMode=simple");
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (PSQLException e) {
      return e.getServerErrorMessage();
    }
    throw new AssertionError(sql + " did not fail.");
  }
}
