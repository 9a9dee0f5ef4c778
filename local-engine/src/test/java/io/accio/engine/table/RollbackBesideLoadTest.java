package io.accio.engine.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.accio.config.SourceConfig;
import io.accio.engine.store.Client;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Definitions take turns, but a rollback, which nothing can cancel, must not wait for its own. */
class RollbackBesideLoadTest {
  private static final String WAITERS =
      "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";

  @Test
  void aRollbackEndsWhileAnotherSessionLoadsAReplica() throws Exception {
    Database shop = PostgresServer.shared().createDatabase();
    shop.execute("CREATE TABLE orders (id int PRIMARY KEY)");
    try (Client client = Client.open(SourceConfig.of("shop", shop.url()))) {
      client.run("CREATE TABLE kept (n int)", "CREATE VIEW plain AS TABLE kept", "BEGIN");
      client.run("CREATE TABLE made (n int)", "CREATE MATERIALIZED VIEW over_it AS TABLE plain");

      CompletableFuture<String> load;
      try (Connection locking = shop.connect();
          Statement statement = locking.createStatement()) {
        locking.setAutoCommit(false);
        statement.execute("LOCK TABLE orders");
        load =
            CompletableFuture.supplyAsync(
                () -> client.other().run("CREATE REPLICA OF shop.orders"));
        Client.eventually(() -> !shop.query(WAITERS).isEmpty());

        assertTimeoutPreemptively(Duration.ofSeconds(15), () -> client.run("ROLLBACK"));
        assertThat(load).isNotDone();
      }

      assertThat(load.get()).isEqualTo("CREATE REPLICA");
      client.run("CREATE OR REPLACE VIEW plain AS SELECT n + 1 AS n FROM kept");
      assertThat(client.run("DROP VIEW plain")).isEqualTo("DROP VIEW");
    }
  }
}
