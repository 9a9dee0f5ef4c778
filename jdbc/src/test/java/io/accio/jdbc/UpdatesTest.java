package io.accio.jdbc;

import static io.accio.jdbc.ShopTestBase.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTimeoutException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Local tables and materialized views through the driver. */
@Timeout(60)
class UpdatesTest {
  private static final String INSERT = "INSERT INTO stock (id, n) VALUES (?, ?)";

  private final AccioDataSource dataSource = new AccioDataSource();
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void open() throws SQLException {
    dataSource.addSource("unused", "jdbc:h2:mem:");
    connection = dataSource.getConnection();
    statement = connection.createStatement();
    statement.execute("CREATE TABLE stock (id int PRIMARY KEY, n int NOT NULL, at timestamptz)");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void repeatableReadSeesOneStateOfASource() throws SQLException {
    Database shop = PostgresServer.shared().createDatabase();
    shop.execute("CREATE TABLE sale AS SELECT 1 AS n");
    AccioDataSource sales = new AccioDataSource();
    sales.addSource("shop", shop.url());
    JdbcTemplate jdbc = new JdbcTemplate(sales);
    Supplier<Integer> read = () -> jdbc.queryForObject("SELECT n FROM shop.sale", Integer.class);
    TransactionTemplate transaction = new TransactionTemplate(new JdbcTransactionManager(sales));
    for (int level :
        List.of(Connection.TRANSACTION_REPEATABLE_READ, Connection.TRANSACTION_READ_COMMITTED)) {
      transaction.setIsolationLevel(level);
      Integer growth =
          transaction.execute(
              status -> {
                int before = read.get();
                shop.execute("UPDATE sale SET n = n + 1");
                return read.get() - before;
              });
      assertThat(growth).isEqualTo(level == Connection.TRANSACTION_REPEATABLE_READ ? 0 : 1);
    }
  }

  @Test
  void repeatableReadCannotStartAfterTheFirstStatement() throws SQLException {
    connection.setAutoCommit(false);
    statement.execute("DELETE FROM stock");
    assertThatThrownBy(
            () -> connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ))
        .hasFieldOrPropertyWithValue("SQLState", "25001");
    connection.commit();
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    assertThat(connection.getTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
  }

  @Test
  void warnsOfASnapshotAndUsesItAsThePropertiesSay(@TempDir Path folder) throws SQLException {
    Database shop = Database.sqlite(folder.resolve("shop.db"));
    shop.execute("CREATE TABLE sale (id integer)", "INSERT INTO sale VALUES (1)");
    AccioDataSource copies = new AccioDataSource();
    copies.addSource("shop", shop.url());
    copies.setMaxStaleness("PT10M");
    copies.setUseCopies(false);
    try (Connection own = copies.getConnection();
        Statement replicas = own.createStatement()) {
      replicas.addBatch("CREATE REPLICA OF shop.sale");
      replicas.executeBatch();
      assertThat(replicas.getWarnings().getMessage()).contains("follows no log");

      shop.execute("UPDATE sale SET id = 2");
      assertThat(Database.rowsOf(replicas.executeQuery("TABLE shop.sale")))
          .containsExactly(List.of("2"));
      replicas.execute("SET use_copies = on");
      assertThat(Database.rowsOf(replicas.executeQuery("TABLE shop.sale")))
          .containsExactly(List.of("1"));
    }
  }

  @Test
  void countsTheRowsThatAStatementChanges() throws SQLException {
    assertThat(statement.executeUpdate("INSERT INTO stock (id, n) VALUES (1, 5), (2, 6)"))
        .isEqualTo(2);
    assertThat(statement.execute("UPDATE stock SET n = n + 1 WHERE id = 2")).isFalse();
    assertThat(statement.getUpdateCount()).isOne();
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    try (PreparedStatement update = connection.prepareStatement("UPDATE stock SET at = ?")) {
      assertThat(update.getMetaData()).isNull();
      assertThat(update.getParameterMetaData().getParameterType(1))
          .isEqualTo(Types.TIMESTAMP_WITH_TIMEZONE);
      update.setTimestamp(1, Timestamp.valueOf("2024-01-01 10:00:00"));
      assertThat(update.executeLargeUpdate()).isEqualTo(2);
    }
    assertThat(lines(statement.executeQuery("SELECT n, at FROM stock WHERE id = 2")))
        .containsExactly("7|2024-01-01 15:00:00+00");
  }

  @Test
  void refusesBeforeItRuns() throws SQLException {
    String insert = "INSERT INTO stock (id, n) VALUES (1, 5)";
    assertThatThrownBy(() -> statement.executeQuery(insert)).hasMessageContaining("executeUpdate");
    assertThatThrownBy(() -> statement.executeUpdate("SELECT 1"))
        .hasMessageContaining("executeQuery");
    connection.setReadOnly(true);
    assertThatThrownBy(() -> statement.execute(insert)).hasMessageContaining("read-only");
    assertThat(ids(connection)).isEmpty();
  }

  @Test
  void othersSeeOnlyWhatIsCommitted() throws SQLException {
    try (Connection writer = dataSource.getConnection()) {
      writer.setAutoCommit(false);
      insert(writer, 1);
      assertThat(ids(writer)).containsExactly("1");
      assertThat(ids(connection)).isEmpty();
      writer.commit();
      insert(writer, 2);
      writer.rollback();
      insert(writer, 3);
      writer.setAutoCommit(true);
      writer.setAutoCommit(false);
      insert(writer, 4);
    }
    insert(connection, 5);
    assertThat(ids(connection)).containsExactly("1", "3", "5");
  }

  @Test
  void aSavepointUndoesWhatFollowsIt() throws SQLException {
    assertThat(catchThrowableOfType(SQLException.class, connection::setSavepoint).getSQLState())
        .isEqualTo("25P01");
    connection.setAutoCommit(false);
    insert(connection, 1);
    Savepoint first = connection.setSavepoint("same");
    insert(connection, 2);
    Savepoint second = connection.setSavepoint("same");
    insert(connection, 3);
    connection.rollback(first);
    insert(connection, 4);

    assertThat(
            catchThrowableOfType(SQLException.class, () -> connection.rollback(second))
                .getSQLState())
        .isEqualTo("3B001");
    connection.releaseSavepoint(first);
    connection.setAutoCommit(true);
    assertThat(ids(connection)).containsExactly("1", "4");
  }

  @Test
  void aBatchOfOneStatementIsWholeOrUndone() throws SQLException {
    assertThat(insert(connection, 1, 2)).containsExactly(1, 1);
    BatchUpdateException failure =
        catchThrowableOfType(BatchUpdateException.class, () -> insert(connection, 3, 1));

    assertThat(failure.getUpdateCounts()).isEmpty();
    assertThat(failure.getCause()).isInstanceOf(SQLIntegrityConstraintViolationException.class);
    assertThat(ids(connection)).containsExactly("1", "2");
  }

  @Test
  void aFailedBatchInATransactionCountsTheRunsThatRemain() throws SQLException {
    insert(connection, 1);
    connection.setAutoCommit(false);
    try (PreparedStatement update =
        connection.prepareStatement("UPDATE stock SET id = id + 100 / ?")) {
      for (int divisor : List.of(1, 1, 0, 1)) {
        update.setInt(1, divisor);
        update.addBatch();
      }
      assertThat(
              catchThrowableOfType(BatchUpdateException.class, update::executeBatch)
                  .getUpdateCounts())
          .containsExactly(1, 1);
    }
    assertThat(ids(connection)).containsExactly("201");
  }

  @Test
  void aSyntaxErrorLeavesNoEarlierResult() throws SQLException {
    ResultSet earlier = statement.executeQuery("SELECT 1");

    assertThatThrownBy(() -> statement.execute("SELEC")).isInstanceOf(SQLException.class);
    assertThat(earlier.isClosed()).isTrue();
    assertThat(statement.getResultSet()).isNull();
  }

  @Test
  void takesAnySettingAsAProperty() throws SQLException {
    dataSource.addSetting("Application_Name", "report");
    try (Connection named = dataSource.getConnection();
        ResultSet shown = named.createStatement().executeQuery("SHOW application_name")) {
      assertThat(shown.next()).isTrue();
      assertThat(shown.getString(1)).isEqualTo("report");
    }
  }

  @Test
  void aMixedBatchRunsUpToItsFailure() throws SQLException {
    statement.addBatch("INSERT INTO stock (id, n) VALUES (1, 5), (2, 5)");
    statement.addBatch("UPDATE stock SET n = NULL");
    statement.addBatch("DELETE FROM stock");

    assertThat(
            catchThrowableOfType(BatchUpdateException.class, statement::executeBatch)
                .getUpdateCounts())
        .containsExactly(2);
    assertThat(statement.executeBatch()).isEmpty();
    assertThat(ids(connection)).containsExactly("1", "2");
  }

  @Test
  void springRollsBackOnAFailure() throws SQLException {
    JdbcTemplate jdbc = new JdbcTemplate(dataSource);
    TransactionTemplate transaction =
        new TransactionTemplate(new JdbcTransactionManager(dataSource));
    jdbc.batchUpdate(INSERT, List.of(new Object[] {1, 5}, new Object[] {2, 5}));

    assertThatThrownBy(
            () ->
                transaction.executeWithoutResult(
                    status -> {
                      jdbc.update("DELETE FROM stock WHERE id = ?", 1);
                      jdbc.update(INSERT, 3, null);
                    }))
        .isInstanceOf(DataIntegrityViolationException.class);
    assertThat(ids(connection)).containsExactly("1", "2");
  }

  @Test
  void aSubscriptionGivesEachChangeAsItComes() throws SQLException {
    statement.execute("CREATE MATERIALIZED VIEW held AS SELECT id FROM stock");
    ResultSet changes = statement.executeQuery("SUBSCRIBE held");
    for (int id : List.of(7, 8)) {
      insert(connection, id);
      assertThat(changes.next()).isTrue();
      assertThat(List.of(changes.getInt("diff"), changes.getInt("id"))).containsExactly(1, id);
    }

    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> lines(statement.executeQuery("SUBSCRIBE held")))
        .isInstanceOf(SQLTimeoutException.class);
  }

  @Test
  void theMetaDataListsThemOutsideAnyCatalog() throws SQLException {
    statement.execute("CREATE MATERIALIZED VIEW held AS SELECT id FROM stock");
    DatabaseMetaData meta = connection.getMetaData();

    assertThat(lines(meta.getTables("", "%", null, null), "TABLE_CAT", "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly("null|held|MATERIALIZED VIEW", "null|stock|TABLE");
    assertThat(lines(meta.getTables("unused", null, "stock", null))).isEmpty();
    assertThat(lines(meta.getColumns(null, null, "stock", null), "COLUMN_NAME", "IS_NULLABLE"))
        .containsExactly("id|NO", "n|NO", "at|YES");
    assertThat(lines(meta.getPrimaryKeys(null, null, "stock"), "COLUMN_NAME"))
        .containsExactly("id");
  }

  private static int[] insert(Connection connection, int... ids) throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement(INSERT)) {
      for (int id : ids) {
        insert.setInt(1, id);
        insert.setInt(2, 5);
        insert.addBatch();
      }
      return insert.executeBatch();
    }
  }

  private static List<String> ids(Connection connection) throws SQLException {
    try (Statement query = connection.createStatement()) {
      return lines(query.executeQuery("SELECT id FROM stock ORDER BY id"));
    }
  }
}
