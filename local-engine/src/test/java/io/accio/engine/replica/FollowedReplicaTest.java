package io.accio.engine.replica;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.ChangesConfig;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.config.Operation;
import io.accio.config.SourceConfig;
import io.accio.config.TargetConfig;
import io.accio.engine.QueryResult;
import io.accio.engine.store.Client;
import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replicas of a source whose log is followed, which queries use unasked. */
@Timeout(180)
class FollowedReplicaTest {
  private static final String[] REPLICAS = {
    "CREATE REPLICA OF shop.account PARTITION BY (branch)", "CREATE REPLICA OF shop.entry"
  };
  private static final String SEGMENTS =
      "SELECT segment, partition, size, deleted FROM accio.segments WHERE name = 'account' ORDER BY 1";

  @TempDir Path folder;

  /** Each transaction adds an entry and as much to a balance, so the two totals always agree. */
  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mariadb"})
  void aQueryAfterACommitSeesItAndOneStateOfTheSource(String kind) throws Exception {
    Database shop =
        kind.equals("postgres") ? postgres() : filled(MariaDbServer.logging().createDatabase());
    AtomicInteger ids = new AtomicInteger();
    AtomicInteger fromCopies = new AtomicInteger();
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Client client = Client.open(followed(shop))) {
      client.run(REPLICAS);
      List<Future<?>> writers = new ArrayList<>();
      for (int writer = 1; writer <= 3; writer++) {
        int account = writer;
        writers.add(
            threads.submit(() -> writeAndRead(shop, client.other(), account, ids, fromCopies)));
      }
      for (Future<?> writer : writers) {
        writer.get();
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(fromCopies.get()).isGreaterThan(ids.get() / 2);
  }

  @Test
  void singleRowsRebuildNoSegmentUntilTheyAreCompacted() {
    Database shop = postgres();
    try (Client client = Client.open(followed(shop))) {
      client.run(REPLICAS);
      shop.execute(
          "UPDATE account SET branch = 2 WHERE id = 3", "INSERT INTO account VALUES (99, 7, 5)");
      String query =
          "SELECT id FROM shop.account WHERE branch >= 2 AND id + 0 IN (2, 3, 99) ORDER BY 1";
      assertThat(client.rows(query)).containsExactly("2", "3", "99");
      Client.eventually(() -> client.rows(SEGMENTS).size() == 4);
      assertThat(client.rows(SEGMENTS))
          .containsExactly("0|null|2|0", "1|0|9|1", "2|1|10|0", "3|2|10|0");

      client.run("REFRESH REPLICA OF shop.account");
      assertThat(client.rows(SEGMENTS))
          .containsExactly("1|0|9|1", "2|1|10|0", "4|2|11|0", "5|7|1|0");
      shop.execute("DELETE FROM account WHERE branch = 1 AND id > 10");
      Client.eventually(() -> client.rows(SEGMENTS).contains("6|1|4|0"));
    }
  }

  @Test
  void aSourceIsReadWhollyFromCopiesOrWhollyLive() {
    Database shop = postgres();
    shop.execute(
        "CREATE TABLE branch (id int PRIMARY KEY, name text)",
        "INSERT INTO branch VALUES (1, 'a')");
    try (Client client = Client.open(followed(shop), SourceConfig.of("other", shop.url()))) {
      client.run(REPLICAS);
      String join =
          "EXPLAIN SELECT sum(balance) FROM shop.account JOIN %s.branch b ON b.id = branch";
      assertThat(client.value(join.formatted("shop")))
          .contains("shop.account is read live: so is shop.branch")
          .doesNotContain("Replica of");
      eventuallySays(
          client, join.formatted("other"), "Replica of shop.account (caught up with the log)");
      assertThat(
              client.value(
                  "EXPLAIN SELECT * FROM shop.account a JOIN shop.entry e ON e.id = a.branch WHERE a.id IN (1, 2)"))
          .contains("an index finds its rows sooner")
          .doesNotContain("Replica of");

      client.run("SET max_staleness = '10 min'");
      assertThat(client.value(join.formatted("shop")))
          .contains("Replica of shop.account", "in shop: branch");
    }
  }

  @Test
  void aFilterGoesToTheSourceIfAnIndexThereIsCheaperThanTheScanHere() {
    Database shop = postgres();
    shop.execute("INSERT INTO entry SELECT i, i FROM generate_series(1, 20000) i", "ANALYZE");
    LocalConfig slowScans =
        new LocalConfig(Map.of(Operation.SCAN, 7.0), null, TargetConfig.DEFAULT, null);
    try (Client client = Client.open(slowScans, followed(shop))) {
      client.run(REPLICAS);
      String join =
          "EXPLAIN SELECT sum(balance) FROM shop.entry e JOIN shop.account a ON a.id = account WHERE ";
      assertThat(client.value(join + "e.id BETWEEN 5 AND 9"))
          .contains("an index finds its rows sooner");
      eventuallySays(client, join + "e.id > 9", "Replica of shop.entry");
      eventuallySays(client, join + "account BETWEEN 5 AND 9", "Replica of shop.entry");
    }
  }

  @Test
  void aChangeToTheTableShowsAtOnce() {
    Database shop = postgres();
    try (Client client = Client.open(followed(shop))) {
      client.run(REPLICAS);
      String first = "SELECT * FROM shop.account ORDER BY id LIMIT 1";
      eventuallySays(client, "EXPLAIN " + first, "Replica of");

      shop.execute("ALTER TABLE account ADD note text DEFAULT 'new'");
      assertThat(client.value(first)).isEqualTo("1|1|0|new");
      shop.execute("ALTER TABLE account DROP note, ALTER balance TYPE numeric(6,1) USING 1.5");
      assertThat(client.value(first)).isEqualTo("1|1|1.5");
      shop.execute("ALTER TABLE account DROP branch");
      assertThat(client.value(first)).isEqualTo("1|1.5");
      eventuallySays(client, "EXPLAIN " + first, "Replica of");
      shop.execute("TRUNCATE account");
      assertThat(client.rows(first)).isEmpty();
      shop.execute("DROP TABLE account");
      client.fails(first, ErrorCode.UNKNOWN_TABLE);
    }
  }

  @Test
  void aNewColumnShowsWithinTheStalenessThatIsAllowed() {
    Database shop = postgres();
    try (Client client = Client.open(followed(shop))) {
      client.run(REPLICAS[0], "SET max_staleness = '1 min'");
      shop.execute("ALTER TABLE account ADD note text DEFAULT 'new'");

      assertThat(client.value("SELECT * FROM shop.account ORDER BY id LIMIT 1"))
          .isEqualTo("1|1|0|new");
    }
  }

  @Test
  void oldRowsAreServedOnlyOnRequestWhileTheSourceIsDown() {
    Database shop = postgres();
    String count = "SELECT count(*) FROM shop.account";
    String name = shop.query("SELECT current_database()").get(0).get(0);
    Database server = PostgresServer.logging().database("postgres");
    try (Client client = Client.open(folder, followed(shop))) {
      client.run(REPLICAS);
    }
    shop.execute("DELETE FROM account WHERE id = 1");
    server.execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false");
    try (Client client = Client.open(folder, followed(shop))) {
      client.fails(count, ErrorCode.SOURCE_FAILED);
      client.run("SET max_staleness = '10 min'");
      assertThat(client.value(count)).isEqualTo("30");

      server.execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true");
      client.run("RESET max_staleness");
      assertThat(client.value(count)).isEqualTo("29");
      eventuallySays(client, "EXPLAIN " + count, "caught up with the log)");
      client.run("DROP REPLICA OF shop.account, shop.entry");
      assertThat(
              shop.query("SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
          .isEmpty();
    }
  }

  private static Void writeAndRead(
      Database shop, Client client, int account, AtomicInteger ids, AtomicInteger fromCopies)
      throws SQLException {
    try (Connection connection = shop.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (int done = 1; done <= Integer.getInteger("replicas.commits", 25); done++) {
        statement.execute(
            "INSERT INTO entry VALUES (%s, %s)".formatted(ids.incrementAndGet(), account));
        statement.execute(
            "UPDATE account SET balance = balance + 1, branch = %s WHERE id = %s"
                .formatted(done % 4, account));
        connection.commit();
        try (QueryResult result =
            client.result(
                """
                SELECT (SELECT count(*) FROM shop.entry WHERE account = %s),
                  (SELECT count(*) FROM shop.entry) - (SELECT sum(balance) FROM shop.account WHERE branch <> 9)"""
                    .formatted(account))) {
          assertThat(result.rows().next()).isTrue();
          assertThat(result.rows().text(0) + "|" + result.rows().text(1)).isEqualTo(done + "|0");
          fromCopies.addAndGet(result.plan().pushdowns().isEmpty() ? 1 : 0);
        }
      }
    }
    return null;
  }

  /** A query goes to the source if its copies take long to catch up, as on a busy machine. */
  private static void eventuallySays(Client client, String explain, String text) {
    Client.eventually(() -> client.value(explain).contains(text));
  }

  private static SourceConfig followed(Database shop) {
    return SourceConfig.of("shop", shop.url()).withChanges(ChangesConfig.LOG);
  }

  private static Database postgres() {
    return filled(PostgresServer.logging().createDatabase());
  }

  private static Database filled(Database shop) {
    shop.execute(
        "CREATE TABLE account (id int PRIMARY KEY, branch int, balance int)",
        "CREATE TABLE entry (id int PRIMARY KEY, account int)",
        IntStream.rangeClosed(1, 30)
            .mapToObj(id -> "(%s, %s, 0)".formatted(id, id % 3))
            .collect(Collectors.joining(", ", "INSERT INTO account VALUES ", "")));
    return shop;
  }
}
