package io.accio.engine.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.config.SourceConfig;
import io.accio.config.TargetConfig;
import io.accio.engine.QueryResult;
import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A store that outlasts its process. */
@Timeout(180)
class StorageTest {
  @TempDir Path folder;

  @Test
  void tablesViewsAndTheirChangesSurviveARestart() {
    String epoch;
    try (Client first = Client.open(folder)) {
      first.run(
          "CREATE TABLE t (k int PRIMARY KEY, s varchar(3) DEFAULT 'new')",
          "INSERT INTO t VALUES (1, 'a')",
          "CREATE MATERIALIZED VIEW v (n) AS SELECT count(*) FROM t",
          "CREATE MATERIALIZED VIEW \"W\" AS SELECT n * 10 AS m FROM v");
      epoch = first.status("W", "epoch");
      first.run("INSERT INTO t VALUES (2, 'b')", "BEGIN", "INSERT INTO t VALUES (9, 'no')");
    }
    try (Client second = Client.open(folder)) {
      assertThat(second.rows("TABLE w")).containsExactly("20");
      second.run(
          "INSERT INTO t (k) VALUES (3)", "DELETE FROM t WHERE k = 1", "INSERT INTO t VALUES (4)");
      second.fails("INSERT INTO t VALUES (2)", ErrorCode.DUPLICATE_KEY);

      assertThat(second.rows("TABLE t ORDER BY k")).containsExactly("2|b", "3|new", "4|new");
      assertThat(second.rows("TABLE w")).containsExactly("30");
      try (QueryResult changes = second.result("SUBSCRIBE w AFTER " + epoch)) {
        assertThat(Client.take(changes, 2)).containsExactly("-1|10", "1|20");
      }
    }
  }

  @Test
  void aComparedViewKeepsItsSnapshotAndItsColumnsUntilItIsRefreshed() {
    Database shop = PostgresServer.shared().createDatabase();
    shop.execute("CREATE TABLE t (k int)", "INSERT INTO t VALUES (1)");
    SourceConfig source = SourceConfig.of("shop", shop.url());
    try (Client first = Client.open(folder, source)) {
      first.run("CREATE MATERIALIZED VIEW v AS SELECT * FROM shop.t");
    }
    shop.execute("ALTER TABLE t ADD extra text", "INSERT INTO t VALUES (2, 'x')");

    try (Client unreachable =
        Client.open(
            folder, SourceConfig.of("shop", shop.url().replaceFirst("/(\\w+)\\?", "/none?")))) {
      assertThat(unreachable.rows("TABLE v")).containsExactly("1");
    }
    try (Client unconfigured = Client.open(folder)) {
      unconfigured
          .fails("TABLE v", ErrorCode.NOT_CURRENT)
          .hasMessageContaining("no longer configured");
    }
    try (Client last = Client.open(folder, source)) {
      last.run("REFRESH MATERIALIZED VIEW v");
      assertThat(last.rows("TABLE v")).containsExactlyInAnyOrder("1", "2");
    }
  }

  @Test
  void aTableIsDescribedAlikeAfterARestart() {
    Database shop = MariaDbServer.shared().createDatabase();
    shop.execute(
        "CREATE TABLE t (k int unsigned PRIMARY KEY, fee decimal(30,2), seen datetime(3), b binary(2))",
        "INSERT INTO t VALUES (1, 2, '2024-03-01', 'ab')");
    SourceConfig source = SourceConfig.of("shop", shop.url());
    try (Client first = Client.open(folder, source)) {
      first.run("CREATE REPLICA OF shop.t");
    }

    try (Client second = Client.open(folder, source)) {
      second.run("SET max_staleness = 'infinity'");
      assertThat(second.value("EXPLAIN TABLE shop.t")).contains("Replica of shop.t");
      assertThat(second.rows("TABLE shop.t")).containsExactly("1|2.00|2024-03-01 00:00:00|\\x6162");
    }
  }

  @Test
  void aScheduleThatWasMissedIsMadeUpBeforeTheViewIsRead() {
    Database shop = PostgresServer.shared().createDatabase();
    shop.execute("CREATE TABLE t (k int)");
    SourceConfig source = SourceConfig.of("shop", shop.url());
    try (Client first = Client.open(folder, source)) {
      first.run("CREATE MATERIALIZED VIEW v WITH (refresh_interval = '100 ms') AS TABLE shop.t");
    }
    shop.execute("INSERT INTO t SELECT 1 FROM pg_sleep(0.1)");
    try (Client second = Client.open(folder, source)) {
      assertThat(second.rows("TABLE v")).containsExactly("1");
    }
  }

  @Test
  void aSecondAccioIsToldThatTheStoreIsInUseUntilItIsFree() {
    Client first = Client.open(folder);
    try (Client second = Client.open(folder)) {
      try (first) {
        first.run("CREATE TABLE t (k int)");
        assertThat(second.rows("SELECT 1")).containsExactly("1");
        assertThat(second.session().catalog().local().listing()).isEmpty();
        second.fails("TABLE t", ErrorCode.IN_USE).hasMessageContaining("in use by another Accio");
      }
      assertThat(second.rows("TABLE t")).isEmpty();
    }
  }

  @Test
  void aNewerFormatIsRefusedAndOnlyTheOwnerCanEnter() throws IOException {
    try (Client first = Client.open(folder)) {
      first.run("CREATE TABLE t (k int)");
    }
    Path store = LocalConfig.storeFolder(folder);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(store)))
        .isEqualTo("rwx------");
    Files.writeString(store.resolve("format"), "3\n");
    try (Client second = Client.open(folder)) {
      second.fails("TABLE t", ErrorCode.CONFIGURATION).hasMessageContaining("has format 3");
    }
  }

  @Test
  void anEntryThatCannotBeReadRefusesTheStoreAndIsKept() throws SQLException {
    try (Client client = Client.open(folder)) {
      client.run("CREATE TABLE t (k int)");
      client.run("INSERT INTO t VALUES (7)");
    }
    editStore("INSERT INTO ledger VALUES (99, 'Role', '{}')");
    assertIsRefused("entry 99, of the kind Role");
    editStore("UPDATE ledger SET kind = 'TableDefinition', json = '{\"owner\": 1}' WHERE id = 99");
    assertIsRefused("entry 99, of the kind TableDefinition");
    editStore("DELETE FROM ledger WHERE id = 99");
    try (Client client = Client.open(folder)) {
      assertThat(client.value("TABLE t")).isEqualTo("7");
    }
  }

  private void assertIsRefused(String message) {
    try (Client client = Client.open(folder)) {
      client.fails("TABLE t", ErrorCode.CONFIGURATION).hasMessageContaining(message);
      client.fails("CREATE TABLE u (k int)", ErrorCode.CONFIGURATION).hasMessageContaining(message);
    }
  }

  private void editStore(String sql) throws SQLException {
    Path file = LocalConfig.storeFolder(folder).resolve("data.duckdb");
    try (Connection store = DriverManager.getConnection("jdbc:duckdb:" + file);
        Statement statement = store.createStatement()) {
      statement.execute(sql);
    }
  }

  @Test
  void nothingIsWrittenUntilSomethingIsCreated() {
    try (Client client = Client.open(folder)) {
      assertThat(client.rows("TABLE accio.views")).isEmpty();
      client.fails("TABLE v", ErrorCode.UNKNOWN_TABLE);
      client.fails("SUBSCRIBE v", ErrorCode.UNKNOWN_TABLE);
      client.run("DROP TABLE IF EXISTS t");
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void stateThatIsLargerThanTheMemoryLimitSpills() {
    Database shop = PostgresServer.shared().createDatabase();
    shop.execute(
        "CREATE VIEW t AS SELECT k, repeat(md5(k::text), 8) AS s FROM generate_series(1, 400000) k");
    LocalConfig small = new LocalConfig(Map.of(), 96L << 20, TargetConfig.DEFAULT, folder);
    try (Client client = Client.open(small, SourceConfig.of("shop", shop.url()))) {
      client.run(
          "CREATE MATERIALIZED VIEW v AS SELECT count(*), sum(length(s)) FROM shop.t WHERE k > 0",
          "REFRESH MATERIALIZED VIEW v");
      assertThat(client.rows("TABLE v")).containsExactly("400000|102400000");
    }
  }
}
