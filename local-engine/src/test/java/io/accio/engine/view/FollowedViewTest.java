package io.accio.engine.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.ChangesConfig;
import io.accio.config.ErrorCode;
import io.accio.config.SourceConfig;
import io.accio.engine.QueryResult;
import io.accio.engine.store.Client;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Views over a source whose log is followed. */
@Timeout(180)
class FollowedViewTest {
  private static final String TOTAL = "CREATE MATERIALIZED VIEW total AS SELECT sum(n) FROM shop.t";

  private final Database shop = PostgresServer.logging().createDatabase();
  private final SourceConfig source =
      SourceConfig.of("shop", shop.url()).withChanges(ChangesConfig.LOG);

  @TempDir Path folder;

  @BeforeEach
  void createTable() {
    shop.execute(
        "CREATE TABLE t (k int PRIMARY KEY, n numeric(8,0), s text)",
        "ALTER TABLE t ALTER s SET STORAGE EXTERNAL",
        "INSERT INTO t VALUES (1, 10, repeat('a', 9000)), (2, 20, 'b')");
  }

  @Test
  void changesArriveUnaskedAndWhatWasMadeInTheSourceGoesWithTheLastView() {
    try (Client client = Client.open(folder, source)) {
      client.run(TOTAL, "CREATE MATERIALIZED VIEW v AS SELECT k, length(s) FROM shop.t");
      assertThat(client.value("EXPLAIN MATERIALIZED VIEW v")).contains("followed through the log");
      try (QueryResult changes =
          client.result("SUBSCRIBE v AFTER " + client.status("v", "epoch"))) {
        shop.execute("UPDATE t SET k = 3, n = 11 WHERE k = 1");
        assertThat(Client.take(changes, 2)).containsExactly("-1|1|9000", "1|3|9000");
        assertThat(client.rows("TABLE total")).containsExactly("31");

        shop.execute("BEGIN; TRUNCATE t; INSERT INTO t VALUES (2, 5, 'c'); COMMIT");
        assertThat(Client.take(changes, 1)).containsExactly("-1|3|9000");
      }

      client.run("DROP MATERIALIZED VIEW v");
      assertThat(leftovers()).isEqualTo("2");
      client.run("DROP MATERIALIZED VIEW total");
      assertThat(leftovers()).isEqualTo("0");
      client.run(TOTAL);
      assertThat(client.rows("TABLE total")).containsExactly("5");
      client.run("DROP MATERIALIZED VIEW total");
    }
  }

  @Test
  void aRowGoesOnceThoughItsOldAndNewKeysAreEqual() {
    shop.execute("CREATE TABLE u (k float8 PRIMARY KEY)", "INSERT INTO u VALUES (0), (1)");
    try (Client client = Client.open(source)) {
      client.run("CREATE MATERIALIZED VIEW v AS SELECT count(*), min(k) FROM shop.u");

      shop.execute("BEGIN; DELETE FROM u WHERE k = 0; INSERT INTO u VALUES ('-0'); COMMIT");
      client.run("REFRESH MATERIALIZED VIEW v");

      assertThat(client.rows("TABLE v")).containsExactly("2|-0");
    }
  }

  @Test
  void aTemporaryStoreLeavesNothingInTheSource() {
    try (Client client = Client.open(source)) {
      client.run(TOTAL);
    }
    Client.eventually(() -> leftovers().equals("0"));
  }

  @Test
  void aSourceThatIsNoLongerFollowedLosesItsSlotAndPublication() {
    try (Client client = Client.open(folder, source)) {
      client.run(TOTAL);
    }
    shop.execute("DELETE FROM t WHERE k = 1");

    try (Client client = Client.open(folder, source.withChanges(ChangesConfig.DEFAULT))) {
      assertThat(client.rows("TABLE total")).containsExactly("20");
      Client.eventually(() -> leftovers().equals("0"));
    }
  }

  @Test
  void oldRowsAreServedNeitherAfterARestartNorWhileTheSourceIsDown() {
    try (Client client = Client.open(folder, source)) {
      client.run(TOTAL, "CREATE MATERIALIZED VIEW other AS SELECT 1");
    }
    shop.execute("DELETE FROM t WHERE k = 1");
    try (Client client = Client.open(folder, source)) {
      assertThat(client.rows("TABLE total")).containsExactly("20");

      String name = shop.query("SELECT current_database()").get(0).get(0);
      Database server = PostgresServer.logging().database("postgres");
      server.execute(
          "ALTER DATABASE " + name + " ALLOW_CONNECTIONS false",
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" + name + "'");
      Client.eventually(() -> !client.status("total", "state").equals("current"));
      client.fails("TABLE total", ErrorCode.NOT_CURRENT).hasMessageContaining("shop");
      assertThat(client.rows("TABLE other")).containsExactly("1");

      server.execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true");
      shop.execute("UPDATE t SET n = 7");
      client.run("REFRESH MATERIALIZED VIEW total");
      assertThat(client.rows("TABLE total")).containsExactly("7");
      client.run("DROP MATERIALIZED VIEW total");
    }
  }

  @Test
  void aViewOutlastsChangesToItsTable() {
    try (Client client = Client.open(source)) {
      client.run(TOTAL, "CREATE MATERIALIZED VIEW texts AS SELECT count(s) FROM shop.t");

      shop.execute("INSERT INTO t VALUES (3, 'NaN', 'c')");
      Client.eventually(() -> client.status("total", "last_error").contains("holds NaN"));
      shop.execute("INSERT INTO t VALUES (4, 1, 'd')");
      client.run("REFRESH MATERIALIZED VIEW texts");
      assertThat(client.rows("TABLE texts")).containsExactly("4");

      shop.execute("DELETE FROM t WHERE k = 3", "ALTER TABLE t ALTER s TYPE varchar(1) USING NULL");
      client.run("REFRESH MATERIALIZED VIEW total", "REFRESH MATERIALIZED VIEW texts");
      assertThat(client.rows("SELECT * FROM total, texts")).containsExactly("31|0");
    }
  }

  @Test
  void aTableThatLosesItsKeyIsComparedUnaskedBesideOneThatIsFollowed() {
    shop.execute("CREATE TABLE u (k int PRIMARY KEY)");
    try (Client client = Client.open(source)) {
      client.run(TOTAL, "CREATE MATERIALIZED VIEW v AS TABLE shop.u");

      shop.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
      Client.eventually(
          () -> client.value("EXPLAIN MATERIALIZED VIEW total").contains("compared again"));
      shop.execute("INSERT INTO t VALUES (2, 20, 'b')", "INSERT INTO u VALUES (1)");

      Client.eventually(() -> client.rows("SELECT * FROM total, v").equals(List.of("50|1")));
    }
  }

  @Test
  void viewsAgreeWhileRowsChangeAndOtherViewsComeAndGo() {
    shop.execute(
        "CREATE TABLE u (k int PRIMARY KEY, n int, m int)", "INSERT INTO u VALUES (1, 30)");
    try (Client client = Client.open(source)) {
      client.run(
          TOTAL,
          "CREATE TABLE own (k int)",
          "CREATE MATERIALIZED VIEW mirror AS SELECT n, (SELECT count(*) FROM own) AS c FROM shop.u",
          "CREATE MATERIALIZED VIEW gap AS SELECT sum - n AS d FROM total, mirror");
      CompletableFuture<?> definitions =
          inBackground(
              () -> {
                Client other = client.other();
                for (String query : List.of("SELECT s FROM shop.t", "TABLE shop.u", "TABLE gap")) {
                  other.run("CREATE MATERIALIZED VIEW v AS " + query, "DROP MATERIALIZED VIEW v");
                }
              });
      CompletableFuture<?> changes =
          inBackground(
              () -> {
                Client other = client.other();
                do {
                  shop.execute("BEGIN; UPDATE t SET n = n + 1; UPDATE u SET n = n + 2; COMMIT");
                  other.run("INSERT INTO own VALUES (1)");
                } while (!definitions.isDone());
              });

      do {
        assertThat(
                client.rows(
                    "SELECT sum - n, d, c - (SELECT count(*) FROM own) FROM total, mirror, gap"))
            .containsExactly("0|0|0");
      } while (!changes.isDone());

      CompletableFuture.allOf(definitions, changes).join();
      client.run("REFRESH MATERIALIZED VIEW gap");
      assertThat(client.rows("TABLE total")).isEqualTo(client.rows("SELECT n FROM shop.u"));
    }
  }

  private static CompletableFuture<?> inBackground(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }

  /** How many slots and publications the database has. */
  private String leftovers() {
    return shop.query(
            """
            SELECT (SELECT count(*) FROM pg_publication)
              + (SELECT count(*) FROM pg_replication_slots WHERE database = current_database())
            """)
        .get(0)
        .get(0);
  }
}
