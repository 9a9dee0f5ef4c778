package io.accio.engine.faults;

import static io.accio.engine.faults.RepeatableReadTest.BEGIN;
import static io.accio.engine.faults.RepeatableReadTest.fill;
import static io.accio.engine.store.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.config.SourceConfig;
import io.accio.engine.Session;
import io.accio.engine.store.Client;
import io.accio.setting.Settings;
import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PgBouncer;
import io.accio.workload.server.PostgresServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** An idle transaction is ended before it harms anyone, and no other is. */
@Timeout(100)
class IdleTransactionTest {
  private static final String TIMEOUT = "idle_in_transaction_session_timeout";
  private static final String TOTAL = "SELECT sum(n) FROM shop.item";
  private static final String OPEN =
      "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'";

  /** Each of these is mostly a wait, so they wait together. */
  @Test
  void eachKindOfHarmIsEnded() throws Exception {
    List<Callable<Object>> cases =
        Stream.<Runnable>of(
                IdleTransactionTest::timeout,
                IdleTransactionTest::localWriter,
                () -> lockWaiter(PostgresServer.shared().createDatabase()),
                () -> lockWaiter(MariaDbServer.shared().createDatabase()),
                IdleTransactionTest::fullPool,
                IdleTransactionTest::fullPooler,
                IdleTransactionTest::deadlock,
                () -> inNobodysWay(PostgresServer.shared().createDatabase()),
                () -> inNobodysWay(MariaDbServer.shared().createDatabase()))
            .map(Executors::callable)
            .toList();
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Object> outcome : threads.invokeAll(cases)) {
        outcome.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void aClientCanOnlyLowerTheTimeout() {
    try (Client client = Client.open(LocalConfig.DEFAULT.withSettings(Map.of(TIMEOUT, "1min")))) {
      Map.of("0", "1min", "1h", "1min", "5s", "5s")
          .forEach(
              (asked, given) -> {
                client.run("SET %s = '%s'".formatted(TIMEOUT, asked));
                assertThat(client.value("SHOW " + TIMEOUT)).isEqualTo(given);
                Session started = client.accio().session(Settings.DEFAULT.with(TIMEOUT, asked));
                assertThat(started.settings().show(TIMEOUT)).isEqualTo(given);
              });
    }
  }

  private static void timeout() {
    Database database = fill(PostgresServer.shared().createDatabase());
    try (Client client =
        Client.open(LocalConfig.DEFAULT.withSettings(Map.of(TIMEOUT, "500")), shop(database))) {
      Client holdingNothing = client.other();
      holdingNothing.run("BEGIN");
      assertThat(holdingNothing.value(TOTAL)).isEqualTo("3");
      hold(client);
      eventually(() -> database.query(OPEN).isEmpty());

      assertEnded(client, TIMEOUT);
      assertThat(holdingNothing.value(TOTAL)).isEqualTo("3");
      assertThat(holdingNothing.run("COMMIT")).isEqualTo("COMMIT");
    }
  }

  private static void localWriter() {
    try (Client client = Client.open(LocalConfig.DEFAULT.withSettings(Map.of(TIMEOUT, "200")))) {
      client.run("CREATE TABLE t (n int)", "BEGIN", "INSERT INTO t VALUES (1)");
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
      client.run("COMMIT", "BEGIN", "INSERT INTO t VALUES (2)");
      client.other().run("INSERT INTO t VALUES (3)");

      assertEnded(client, "writing to local tables");
      assertThat(client.rows("SELECT n FROM t ORDER BY 1")).containsExactly("1", "3");
    }
  }

  private static void lockWaiter(Database database) {
    try (Client client = Client.open(shop(fill(database)))) {
      hold(client);
      database.execute("TRUNCATE item");
      assertEnded(client, "other sessions of source shop waiting");
    }
  }

  private static void fullPool() {
    try (Client client =
        Client.open(shop(fill(PostgresServer.shared().createDatabase())).withMaxConnections(2))) {
      hold(client);
      assertThat(client.other().value(TOTAL)).isEqualTo("3");
      assertThat(client.value(TOTAL)).as("one connection is left for others").isEqualTo("3");
      hold(client.other());
      assertEnded(client, "waiting for a connection");
    }
  }

  private static void fullPooler() {
    try (PgBouncer pooler = PgBouncer.start(PostgresServer.shared(), 1)) {
      Database pooled = pooler.pooled(fill(PostgresServer.shared().createDatabase()));
      try (Client client = Client.open(shop(pooled))) {
        hold(client);
        pooled.execute("UPDATE item SET n = 0");
        assertEnded(client, "other sessions of source shop waiting");
      }
    }
  }

  private static void deadlock() {
    Database database = fill(PostgresServer.shared().createDatabase());
    SourceConfig shop = shop(database).withMaxConnections(1);
    try (Client one =
        Client.open(shop, SourceConfig.of("stock", database.url()).withMaxConnections(1))) {
      Client two = one.other();
      String stock = TOTAL.replace("shop", "stock");
      hold(one);
      two.run(BEGIN);
      assertThat(two.value(stock)).isEqualTo("3");

      CompletableFuture<String> crossing =
          CompletableFuture.supplyAsync(() -> one.value(stock), task -> new Thread(task).start());
      assertThat(two.value(TOTAL)).isEqualTo("3");
      two.run("ROLLBACK");
      assertThat(crossing.join()).isEqualTo("3");
      assertThatThrownBy(() -> one.value(TOTAL)).hasMessageContaining("waiting for a connection");
    }
  }

  private static void inNobodysWay(Database database) {
    try (Client client = Client.open(shop(fill(database)))) {
      hold(client);
      database.execute("DELETE FROM item");
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(6));
      assertThat(client.value(TOTAL)).isEqualTo("3");
    }
  }

  private static void hold(Client client) {
    client.run(BEGIN);
    assertThat(client.value(TOTAL)).isEqualTo("3");
  }

  private static void assertEnded(Client client, String why) {
    client.fails("SELECT 1", ErrorCode.IDLE_IN_TRANSACTION).hasMessageContaining(why);
    client.fails("COMMIT", ErrorCode.IDLE_IN_TRANSACTION);
    assertThat(client.value("SELECT 1")).isEqualTo("1");
  }

  private static SourceConfig shop(Database database) {
    return SourceConfig.of("shop", database.url());
  }
}
