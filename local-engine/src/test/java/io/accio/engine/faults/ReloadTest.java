package io.accio.engine.faults;

import static io.accio.engine.store.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.config.AccioException;
import io.accio.config.ChangesConfig;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.config.SourceConfig;
import io.accio.engine.QueryResult;
import io.accio.engine.Reload;
import io.accio.engine.store.Client;
import io.accio.source.Source;
import io.accio.workload.server.Database;
import io.accio.workload.server.Database.Product;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sources are added, changed and removed under an engine that is running. */
@Timeout(100)
class ReloadTest {
  private static final String LEFT_IN_SOURCE =
      "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() UNION ALL SELECT pubname FROM pg_publication";
  private static final String SESSIONS =
      "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'accio'";

  @TempDir Path folder;

  @Test
  void sourcesComeAndGoAndTheOthersAreLeftAlone() {
    Database kept = holding(PostgresServer.shared().createDatabase(), "kept");
    SourceConfig one = SourceConfig.of("one", kept.url());
    SourceConfig two =
        SourceConfig.of("two", holding(Database.sqlite(folder.resolve("two")), "two").url());
    try (Client client = Client.open(one)) {
      assertThat(client.value("SELECT name FROM one.item")).isEqualTo("kept");
      Source before = client.accio().rewriter().sources().get("one");
      var sessions = kept.query(SESSIONS);

      assertThat(reload(client, one, two))
          .isEqualTo(new Reload(List.of("two"), List.of(), List.of(), List.of()));
      assertThat(client.value("SELECT name FROM two.item")).isEqualTo("two");
      assertThat(client.accio().rewriter().sources().get("one")).isSameAs(before);
      assertThat(kept.query(SESSIONS)).containsAll(sessions);

      assertThat(reload(client, two).removed()).containsExactly("one");
      client.fails("SELECT name FROM one.item", ErrorCode.UNKNOWN_TABLE);
      eventually(() -> kept.query(SESSIONS).isEmpty());
    }
  }

  @Test
  void aBadConfigurationChangesNothing() {
    SourceConfig good =
        SourceConfig.of("shop", holding(Database.sqlite(folder.resolve("shop")), "old").url());
    SourceConfig added = SourceConfig.of("added", good.url());
    try (Client client = Client.open(good)) {
      for (Configuration bad :
          List.of(
              new Configuration(
                  List.of(added, good.withUrl("jdbc:nothing:x")), LocalConfig.DEFAULT),
              new Configuration(
                  List.of(added, good.withPartitioner("nothing")), LocalConfig.DEFAULT),
              new Configuration(
                  List.of(added), LocalConfig.DEFAULT.withSettings(Map.of("nothing", "1"))))) {
        assertThatThrownBy(() -> client.accio().reload(bad))
            .isInstanceOf(AccioException.class)
            .hasMessageContaining("nothing");
        assertThat(client.value("SELECT name FROM shop.item")).isEqualTo("old");
        assertThat(client.accio().rewriter().sources().names()).containsExactly("shop");
      }
    }
  }

  @Test
  void newSessionsGetNewSettingsAndOtherKeysAreReported() {
    try (Client client = Client.open()) {
      LocalConfig next =
          LocalConfig.DEFAULT
              .withSettings(Map.of("TimeZone", "Asia/Tokyo"))
              .withMemoryLimit(1L << 28)
              .withStorage(folder);
      assertThat(client.accio().reload(new Configuration(List.of(), next)).needRestart())
          .containsExactly("memoryLimit", "storage");
      assertThat(client.other().value("SHOW TimeZone")).isEqualTo("Asia/Tokyo");
    }
  }

  @ParameterizedTest
  @CsvSource({"POSTGRES, true", "MARIADB, true", "SQLITE, false"})
  void nothingServesTheRowsOfADatabaseThatASourceHasLeft(Product product, boolean log) {
    Database old = holding(create(product, "old"), "old");
    Database next = holding(create(product, "next"), "next");
    SourceConfig shop =
        SourceConfig.of("shop", old.url())
            .withChanges(log ? ChangesConfig.LOG : ChangesConfig.DEFAULT);
    List<String> ways = List.of("shop.item", "names", "plain", "over_names");
    try (Client client = Client.open(shop)) {
      client.run(
          "CREATE REPLICA OF shop.item",
          "CREATE MATERIALIZED VIEW names AS SELECT name FROM shop.item",
          "CREATE MATERIALIZED VIEW over_names AS SELECT name FROM names",
          "SET search_path = public, shop",
          "CREATE VIEW plain AS SELECT name FROM item",
          "SET max_staleness = 'infinity'");
      ways.forEach(way -> assertThat(client.value("SELECT name FROM " + way)).isEqualTo("old"));

      assertThat(reload(client, shop.withUrl(next.url())).changed()).containsExactly("shop");
      ways.forEach(
          way -> assertThat(client.value("SELECT name FROM " + way)).as(way).isEqualTo("next"));
      if (product == Product.POSTGRES) {
        assertThat(old.query(LEFT_IN_SOURCE)).isEmpty();
      }
      next.execute("UPDATE item SET name = 'later'");
      client.run("REFRESH MATERIALIZED VIEW names");
      assertThat(client.value("SELECT name FROM over_names")).isEqualTo("later");
    }
  }

  @Test
  void aRetunedSourceIsStillFollowedAndARemovedOneIsLeftClean() {
    Database database = holding(PostgresServer.logging().createDatabase(), "first");
    SourceConfig shop = SourceConfig.of("shop", database.url()).withChanges(ChangesConfig.LOG);
    try (Client client = Client.open(folder, shop)) {
      client.run("CREATE MATERIALIZED VIEW names AS SELECT name FROM shop.item");
      reload(client, shop.withMaxConnections(5));
      database.execute("UPDATE item SET name = 'second'");
      eventually(() -> client.value("SELECT name FROM names").equals("second"));

      reload(client, shop.withChanges(ChangesConfig.DEFAULT));
      eventually(() -> database.query(LEFT_IN_SOURCE).isEmpty());
      reload(client, shop);
      eventually(() -> database.query(LEFT_IN_SOURCE).size() == 2);

      reload(client);
      assertThat(database.query(LEFT_IN_SOURCE)).isEmpty();
      client
          .fails("SELECT name FROM names", ErrorCode.NOT_CURRENT)
          .hasMessageContaining("shop is no longer configured");

      database.execute("UPDATE item SET name = 'third'");
      reload(client, shop);
      assertThat(client.value("SELECT name FROM names")).isEqualTo("third");
    }
  }

  @Test
  void workOnAChangedSourceEndsCleanlyAndTheCapHolds() throws Exception {
    try (Shop shop = new Shop(Product.POSTGRES)) {
      SourceConfig config = SourceConfig.of("shop", shop.database.url()).withMaxConnections(2);
      try (Client client = Client.open(config);
          QueryResult endless = client.result("SELECT * FROM shop.endless")) {
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> asking =
            CompletableFuture.runAsync(
                () -> {
                  while (!done.get()) {
                    assertThat(Shop.ask(client.accio(), "SELECT n FROM shop.one"))
                        .containsExactly("1");
                  }
                });
        CompletableFuture<Reload> reloading =
            CompletableFuture.supplyAsync(
                () -> reload(client, config.withTimeout(Duration.ofSeconds(99))));
        while (!reloading.isDone()) {
          assertThat(shop.database.query(SESSIONS)).hasSizeLessThanOrEqualTo(2);
          Thread.sleep(100);
        }
        done.set(true);
        asking.get();

        assertThat(reloading.get().changed()).containsExactly("shop");
        assertThatThrownBy(() -> Client.lines(endless))
            .hasMessageContaining("Source shop was changed or removed");
        assertThat(shop.readers()).isEmpty();
      }
    }
  }

  private static Reload reload(Client client, SourceConfig... sources) {
    return client.accio().reload(new Configuration(List.of(sources), LocalConfig.DEFAULT));
  }

  private Database create(Product product, String name) {
    return switch (product) {
      case POSTGRES -> PostgresServer.logging().createDatabase();
      case MARIADB -> MariaDbServer.logging().createDatabase();
      default -> Database.sqlite(folder.resolve(name));
    };
  }

  private static Database holding(Database database, String name) {
    database.execute(
        "CREATE TABLE item (id int PRIMARY KEY, name varchar(20))",
        "INSERT INTO item VALUES (1, '" + name + "')");
    return database;
  }
}
