package io.accio.engine.faults;

import static io.accio.engine.store.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.config.SourceConfig;
import io.accio.engine.Outcome;
import io.accio.engine.QueryResult;
import io.accio.engine.store.Client;
import io.accio.transfer.Cancellation;
import io.accio.workload.server.Database;
import io.accio.workload.server.Database.Product;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PgBouncer;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A transaction is shown the same rows again, or fails with 40001. */
@Timeout(100)
class RepeatableReadTest {
  static final String BEGIN = "BEGIN ISOLATION LEVEL REPEATABLE READ";
  private static final int ROWS = 100_000;
  private static final String TOTAL = "SELECT sum(n) FROM shop.item";
  private static final String OTHER = "SELECT sum(n) FROM shop.other";
  private static final PgBouncer POOLER = PgBouncer.start(PostgresServer.shared(), 1);

  @TempDir Path folder;

  @AfterAll
  static void stopPooler() {
    POOLER.close();
  }

  /** With one connection, planning and every cursor must make do with the transaction's own. */
  @ParameterizedTest
  @ValueSource(strings = {"postgres", "pgbouncer", "mariadb", "sqlite", "h2"})
  void oneSnapshotLastsThroughCursorsFailuresAndCancels(String kind) {
    Database database = create(kind);
    SourceConfig shop =
        SourceConfig.of(
                "shop", (kind.equals("pgbouncer") ? POOLER.pooled(database) : database).url())
            .withMaxConnections(kind.equals("pgbouncer") ? 4 : 1);
    String numbers =
        switch (kind) {
          case "mariadb" -> MariaDbServer.numbers(ROWS);
          case "h2" -> "(SELECT x AS seq FROM system_range(1, %s))".formatted(ROWS);
          default ->
              "(WITH RECURSIVE s(seq) AS (SELECT 1 UNION ALL SELECT seq + 1 FROM s WHERE seq < %s) SELECT seq FROM s) s"
                  .formatted(ROWS);
        };
    fill(database);
    database.execute(
        "CREATE TABLE big (id int, pad varchar(400))",
        "INSERT INTO big SELECT seq, '%s' FROM %s".formatted("x".repeat(250), numbers));
    try (Client client = Client.open(shop)) {
      client.session().usePostgresRules();
      client.run(BEGIN);
      assertThat(client.value(TOTAL)).isEqualTo("3");
      database.execute(
          "INSERT INTO item VALUES (3, 4)",
          "UPDATE other SET n = 20",
          "DELETE FROM big WHERE id < 10");
      assertThat(client.value(TOTAL)).isEqualTo("3");
      assertThat(client.value(OTHER)).isEqualTo("10");

      client.run(
          "DECLARE a CURSOR FOR SELECT * FROM shop.big",
          "DECLARE b CURSOR FOR SELECT * FROM shop.big");
      assertThat(client.rows("FETCH 2 FROM a")).hasSize(2);
      assertThat(client.rows("FETCH 2 FROM b")).hasSize(2);
      client.run("CLOSE b", "SAVEPOINT s");
      assertThatThrownBy(() -> client.rows("SELECT 1 / (n - 1) FROM shop.item"))
          .hasMessageContaining("ivision by zero");
      client.run("ROLLBACK TO s");
      Cancellation cancellation = new Cancellation();
      Outcome outcome = client.session().execute("SELECT * FROM shop.big", List.of(), cancellation);
      try (QueryResult cancelled = ((Outcome.Result) outcome).result()) {
        cancellation.cancel();
        assertThatThrownBy(() -> Client.lines(cancelled)).hasMessageContaining("cancelled");
      }
      client.run("ROLLBACK TO s");
      assertThat(client.value(TOTAL)).isEqualTo("3");
      assertThat(client.rows("FETCH ALL FROM a")).hasSize(ROWS - 2);

      client.run("COMMIT");
      assertThat(client.value(TOTAL)).isEqualTo("7");
    }
  }

  @Test
  void parallelPartsAndNativeQueriesShareTheSnapshot() throws IOException {
    Database database = fill(create("postgres"));
    database.execute(
        "CREATE TABLE big AS SELECT i AS id FROM generate_series(1, 200000) i", "ANALYZE big");
    try (Client client =
        open(
            database,
            "\"partition\": {\"max_row_per_partition\": 20000, \"max_parallelism\": 4}")) {
      String inItsOwnSql = "SELECT * FROM native_query('shop', 'SELECT sum(n) FROM other')";
      client.run(BEGIN, "SET TimeZone = 'Asia/Tokyo'");
      assertThat(client.value(TOTAL)).isEqualTo("3");
      database.execute("DELETE FROM big WHERE id % 2 = 0", "UPDATE other SET n = 20");
      try (QueryResult parts = client.result("SELECT id FROM shop.big")) {
        assertThat(Client.lines(parts)).hasSize(200_000);
        assertThat(parts.statistics().fetches().get(0).statements()).isGreaterThan(1);
      }
      assertThat(client.value(inItsOwnSql)).isEqualTo("10");
      assertThat(client.value("SELECT length(to_tsvector(n::text)) FROM shop.item WHERE id = 1"))
          .isEqualTo("1");
      client.fails("SELECT nothing(n) FROM shop.item", ErrorCode.UNKNOWN_FUNCTION);
      assertThat(client.value(inItsOwnSql)).isEqualTo("10");

      database.execute("TRUNCATE other");
      client.fails(inItsOwnSql, ErrorCode.SERIALIZATION);
      assertThat(client.value(TOTAL)).isEqualTo("3");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgres | other   | TRUNCATE other
          postgres | other   | DROP VIEW showing; ALTER TABLE other ALTER n TYPE bigint
          postgres | other   | ALTER TABLE other RENAME n TO m; ALTER TABLE other RENAME id TO n
          postgres | other   | DROP TABLE other CASCADE; CREATE TABLE other (id int PRIMARY KEY, n int)
          postgres | other   | ALTER TABLE other RENAME TO gone; ALTER TABLE spare RENAME TO other
          postgres | other   | ALTER TABLE spare INHERIT other
          postgres | showing | TRUNCATE other
          postgres | parent  | ALTER TABLE parent ATTACH PARTITION spare FOR VALUES IN (2)
          postgres | parent  | ALTER TABLE parent DETACH PARTITION child
          postgres | parent  | DROP TABLE child
          mariadb  | other   | TRUNCATE other
          mariadb  | showing | ALTER TABLE other MODIFY n bigint
          """)
  void aTableThatHasLostItsOldRowsFailsAndTheRestCanBeRead(
      String kind, String table, String change) {
    Database database = withRelatives(fill(create(kind)));
    try (Client client = Client.open(SourceConfig.of("shop", database.url()))) {
      client.run(BEGIN);
      assertThat(client.value(TOTAL)).isEqualTo("3");
      database.execute(change.split("; "));
      database.execute("DELETE FROM item");
      client
          .fails("SELECT n FROM shop." + table, ErrorCode.SERIALIZATION)
          .hasMessageContaining("shop." + table);
      assertThat(client.value(TOTAL)).isEqualTo("3");
    }
  }

  @Test
  void changesThatLeaveTheRowsAloneFailNothing() {
    Database database = withRelatives(fill(create("postgres")));
    try (Client client = Client.open(SourceConfig.of("shop", database.url()))) {
      client.run(BEGIN);
      assertThat(client.value("SELECT n FROM shop.parent")).isEqualTo("5");
      database.execute(
          "ALTER TABLE other ADD COLUMN added int DEFAULT 1",
          "CREATE INDEX ON other (n)",
          "CREATE TABLE later (LIKE parent)",
          "INSERT INTO later VALUES (3, 7)",
          "ALTER TABLE parent ATTACH PARTITION later FOR VALUES IN (3)");
      assertThat(client.other().value("SELECT * FROM shop.other")).isEqualTo("1|10|1");
      assertThat(client.value("SELECT * FROM shop.other")).isEqualTo("1|10");
      assertThat(client.value("SELECT n FROM shop.showing")).isEqualTo("10");
      assertThat(client.value("SELECT n FROM shop.parent")).isEqualTo("5");
      assertThat(client.other().value("SELECT * FROM shop.other")).isEqualTo("1|10|1");
    }
  }

  @Test
  void aSnapshotWhoseConnectionIsCutIsNotReplacedByAnother() {
    Database database = fill(create("postgres"));
    try (Client client = Client.open(SourceConfig.of("shop", database.url()))) {
      client.run(BEGIN);
      assertThat(client.value(TOTAL)).isEqualTo("3");
      database.execute(
          "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'");
      assertThatThrownBy(() -> client.value(TOTAL)).isInstanceOf(AccioException.class);
      client
          .fails(TOTAL, ErrorCode.SERIALIZATION)
          .hasMessageContaining("snapshot of source shop is gone");
    }
  }

  @Test
  void aTableOutsideInnoDbIsReadOnce() {
    Database database = withRelatives(fill(create("mariadb")));
    database.execute(
        "ALTER TABLE other ENGINE = MyISAM", "CREATE VIEW sound AS SELECT n FROM item");
    try (Client client = Client.open(SourceConfig.of("shop", database.url()))) {
      client.run(BEGIN);
      for (String table : List.of("other", "showing")) {
        assertThat(client.value("SELECT n FROM shop." + table)).isEqualTo("10");
        client
            .fails("SELECT n FROM shop." + table, ErrorCode.SERIALIZATION)
            .hasMessageContaining("no snapshot of shop." + table);
      }
      assertThat(client.rows("SELECT n FROM shop.sound"))
          .hasSize(2)
          .isEqualTo(client.rows("SELECT n FROM shop.sound"));
    }
  }

  @Test
  void anAccountThatCannotLockAndAForeignTableWithNoSnapshot() {
    Database database = fill(create("postgres"));
    database.execute(
        "CREATE EXTENSION file_fdw",
        "CREATE SERVER files FOREIGN DATA WRAPPER file_fdw",
        "CREATE FOREIGN TABLE version (n int) SERVER files OPTIONS (filename 'PG_VERSION')",
        "CREATE ROLE repeating LOGIN PASSWORD 'p'",
        "GRANT SELECT (n) ON item, other, version TO repeating");
    try (Client client =
        Client.open(SourceConfig.of("shop", database.as("repeating", "p").url()))) {
      client.run(BEGIN);
      assertThat(client.rows("TABLE shop.version")).hasSize(1);
      database.execute("DELETE FROM item", "TRUNCATE other");
      assertThat(client.value(TOTAL)).isEqualTo("3");
      client.fails(OTHER, ErrorCode.SERIALIZATION);
      client
          .fails("TABLE shop.version", ErrorCode.SERIALIZATION)
          .hasMessageContaining("no snapshot of shop.version");
    }
  }

  /** Holding one of these would lock its writers out. */
  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "journal", "csv"})
  void aFileCanBeReadUntilItChanges(String kind) throws IOException {
    Path csv = Files.writeString(folder.resolve("item.csv"), "n\n1\n2\n");
    Database database = kind.equals("csv") ? null : fill(create(kind));
    try (Client client =
        Client.open(SourceConfig.of("shop", database == null ? "file:" + csv : database.url()))) {
      client.run(BEGIN);
      assertThat(client.value(TOTAL)).isEqualTo("3").isEqualTo(client.value(TOTAL));
      if (database == null) {
        Files.writeString(csv, "n\n1\n3\n");
      } else {
        eventually(
            () ->
                catchThrowable(() -> database.execute("UPDATE item SET n = 3 WHERE id = 2"))
                    == null);
        client.fails(OTHER, ErrorCode.SERIALIZATION);
      }
      client
          .fails(TOTAL, ErrorCode.SERIALIZATION)
          .hasMessageContaining("file that holds shop.item has changed");
      client.run("ROLLBACK", BEGIN);
      assertThat(client.value(TOTAL)).isEqualTo("4");
    }
  }

  @Test
  void whatTheStoreHoldsIsTheSameOrFails() {
    Database database = fill(create("postgres"));
    try (Client client = Client.open(SourceConfig.of("shop", database.url()))) {
      Client other = client.other();
      other.run(
          "CREATE TABLE t AS SELECT 1 AS n",
          "CREATE TABLE still AS SELECT 1 AS n",
          "CREATE TABLE replaced AS SELECT 1 AS n",
          "CREATE VIEW plain AS SELECT 1 AS n",
          "CREATE MATERIALIZED VIEW v AS SELECT sum(n) AS n FROM t",
          "CREATE REPLICA OF shop.item");
      client.run("SET max_staleness = 'infinity'", BEGIN);
      assertThat(client.value("SELECT * FROM t, replaced, plain")).isEqualTo("1|1|1");
      assertThat(client.value(TOTAL)).isEqualTo("3");

      database.execute("DELETE FROM item");
      other.run(
          "REFRESH REPLICA OF shop.item",
          "INSERT INTO t VALUES (2)",
          "DROP TABLE replaced",
          "CREATE TABLE replaced AS SELECT 2 AS n",
          "CREATE OR REPLACE VIEW plain AS SELECT 2 AS n");
      assertThat(client.value(TOTAL)).isEqualTo("3");
      for (String sql :
          List.of(
              "TABLE t", "TABLE v", "TABLE replaced", "TABLE plain", "UPDATE t SET n = n + 1")) {
        client.fails(sql, ErrorCode.SERIALIZATION);
      }
      client.run("UPDATE still SET n = 2");
      assertThat(client.value("TABLE still")).isEqualTo("2");
      client.run("COMMIT");
      assertThat(client.value("SELECT * FROM v, still")).isEqualTo("3|2");
    }
  }

  @Test
  void aTransactionSeesItsOwnDefinitionsAndOneTime() {
    try (Client client = Client.open()) {
      client.run("CREATE TABLE t AS SELECT 1 AS n", "CREATE VIEW plain AS SELECT 1 AS n", BEGIN);
      String start = client.value("SELECT now() FROM t, plain");
      client.run(
          "DROP TABLE t",
          "CREATE TABLE t AS SELECT 2 AS n",
          "CREATE OR REPLACE VIEW plain AS SELECT 3 AS n",
          "CREATE MATERIALIZED VIEW v AS SELECT 2 * n FROM t");
      assertThat(client.value("SELECT * FROM t, plain, v")).isEqualTo("2|3|4");
      assertThat(client.value("SELECT now(), statement_timestamp() > now() FROM v"))
          .startsWith(start + "|t");
    }
  }

  @Test
  void aReloadEndsTheSnapshotOfOnlyTheSourcesThatItChanges() {
    Database database = fill(create("postgres"));
    SourceConfig shop = SourceConfig.of("shop", database.url());
    SourceConfig moved = SourceConfig.of("moved", database.url());
    try (Client client = Client.open(shop, moved)) {
      client.run(BEGIN);
      assertThat(client.value("SELECT count(*) FROM shop.item, moved.other")).isEqualTo("2");
      database.execute("DELETE FROM item");
      client
          .accio()
          .reload(
              new Configuration(List.of(shop, moved.withMaxConnections(3)), LocalConfig.DEFAULT));
      client
          .fails("TABLE moved.other", ErrorCode.SERIALIZATION)
          .hasMessageContaining("moved has been changed");
      assertThat(client.value(TOTAL)).isEqualTo("3");
    }
  }

  static Database fill(Database database) {
    database.execute(
        "CREATE TABLE item (id int PRIMARY KEY, n int)",
        "CREATE TABLE other (id int PRIMARY KEY, n int)",
        "INSERT INTO item VALUES (1, 1), (2, 2)",
        "INSERT INTO other VALUES (1, 10)");
    return database;
  }

  private static Database withRelatives(Database database) {
    database.execute("CREATE VIEW showing AS SELECT n FROM other");
    if (database.product() == Product.POSTGRES) {
      database.execute(
          "CREATE TABLE parent (id int, n int) PARTITION BY LIST (id)",
          "CREATE TABLE child PARTITION OF parent FOR VALUES IN (1)",
          "INSERT INTO parent VALUES (1, 5)",
          "CREATE TABLE spare (id int PRIMARY KEY, n int)",
          "INSERT INTO spare VALUES (2, 6)");
    }
    return database;
  }

  private Client open(Database database, String keys) throws IOException {
    Files.writeString(
        folder.resolve("shop.json"),
        "{\"url\": \"%s\", \"nativeQueries\": true, %s}".formatted(database.url(), keys));
    return Client.open(Configuration.read(folder).sources().get(0));
  }

  private Database create(String kind) {
    Path file = folder.resolve("shop");
    return switch (kind) {
      case "mariadb" -> MariaDbServer.shared().createDatabase();
      case "duckdb" -> Database.duckDb(file);
      case "journal" -> Database.sqlite(file);
      case "sqlite" ->
          new Database(Product.SQLITE, Database.sqlite(file).url() + "?journal_mode=wal");
      case "h2" ->
          new Database(
              Product.SQLITE,
              "jdbc:h2:mem:"
                  + folder.getFileName()
                  + ";DB_CLOSE_DELAY=10;LAZY_QUERY_EXECUTION=true");
      default -> PostgresServer.shared().createDatabase();
    };
  }
}
