package io.accio.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.Configuration;
import io.accio.config.SourceConfig;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Two sources, {@code crm} and {@code shop}, with tables large enough for costs to matter. */
final class Shop {
  private static final Database DATABASE = create();

  private Shop() {}

  static Database database() {
    return DATABASE;
  }

  static Rewriter open() {
    return open(UnaryOperator.identity());
  }

  static Rewriter open(UnaryOperator<SourceConfig> change) {
    return Rewriter.open(
        Configuration.ofUrls(Map.of("crm", DATABASE.url(), "shop", DATABASE.url()))
            .withEachSource(change));
  }

  /** The one pushdown that reads a table. */
  static Pushdown reading(RewritePlan plan, String table) {
    List<Pushdown> found =
        plan.pushdowns().stream()
            .filter(
                pushdown -> pushdown.tables().stream().anyMatch(each -> each.name().equals(table)))
            .toList();
    assertThat(found).as(plan.toText()).hasSize(1);
    return found.get(0);
  }

  private static Database create() {
    Database database = PostgresServer.shared().createDatabase();
    database.execute(
        "CREATE TABLE country AS SELECT i AS id, 'country ' || i AS name FROM generate_series(1, 50) i",
        "CREATE TABLE customer AS SELECT i AS id, 'name ' || i AS name, i % 50 + 1 AS country FROM generate_series(1, 5000) i",
        "CREATE TABLE orders AS SELECT i AS id, i % 5000 + 1 AS customer, (i % 997)::numeric(10,2) AS total FROM generate_series(1, 100000) i",
        "CREATE TABLE line AS SELECT i % 100000 + 1 AS order_id, i % 7 AS quantity FROM generate_series(1, 250000) i",
        "ALTER TABLE country ADD PRIMARY KEY (id)",
        "ALTER TABLE customer ADD PRIMARY KEY (id)",
        "ALTER TABLE orders ADD PRIMARY KEY (id)",
        "CREATE VIEW line_view AS SELECT * FROM line",
        "CREATE TYPE mood AS ENUM ('sad', 'glad')",
        "CREATE TABLE visit (mood mood)",
        "ANALYZE");
    return database;
  }
}
