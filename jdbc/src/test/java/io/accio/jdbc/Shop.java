package io.accio.jdbc;

import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** Customers in SQLite and their orders in PostgreSQL. */
record Shop(Database crm, Database shop) {
  static final String JOIN =
      "SELECT c.name, sum(o.total) AS total FROM crm.customer c"
          + " JOIN shop.orders o ON o.customer_id = c.id GROUP BY c.name ORDER BY c.name";

  static Shop create(Path folder) {
    Database crm = Database.sqlite(folder.resolve("crm.db"));
    crm.execute(
        "CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT NOT NULL)",
        "INSERT INTO customer VALUES (1, 'Ada'), (2, 'O''Brien'), (3, 'Zoë')");
    Database shop = PostgresServer.shared().createDatabase();
    shop.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, customer_id int, total numeric(10,2),"
            + " placed timestamp, paid timestamptz)",
        "INSERT INTO orders VALUES (1, 1, 10.50, '2024-01-01 10:00', '2024-01-01 15:00+00'),"
            + " (2, 1, 0.25, '2024-02-01', NULL), (3, 2, 7, '2024-03-01', NULL)",
        "CREATE VIEW slow AS SELECT 1 AS n FROM pg_sleep(600)");
    return new Shop(crm, shop);
  }

  Properties properties() {
    Properties properties = new Properties();
    properties.setProperty("source.crm", crm.url());
    properties.setProperty("source.shop", shop.url());
    return properties;
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:accio:", properties());
  }
}
