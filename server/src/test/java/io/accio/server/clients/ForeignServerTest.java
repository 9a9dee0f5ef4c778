package io.accio.server.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.server.TestServer;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A PostgreSQL reads Accio's tables through postgres_fdw. */
class ForeignServerTest {
  private static final Database LOCAL = PostgresServer.reference().createDatabase();

  @BeforeAll
  static void importSchema() {
    LOCAL.execute(
        "CREATE EXTENSION postgres_fdw",
        "CREATE SERVER accio FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '%s', port '%s', dbname 'accio')"
            .formatted(TestServer.HOST, Clients.server().port()),
        "CREATE USER MAPPING FOR CURRENT_USER SERVER accio OPTIONS (user '%s', password '%s')"
            .formatted(TestServer.USER, TestServer.PASSWORD),
        "CREATE SCHEMA shop",
        // As from any PostgreSQL, the import needs the enums to exist.
        "CREATE TYPE shop.mood AS ENUM ('sad', 'fine', 'glad')",
        "IMPORT FOREIGN SCHEMA shop FROM SERVER accio INTO shop",
        "ANALYZE shop.orders");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM shop.kinds ORDER BY id",
        "SELECT * FROM shop.customer WHERE name LIKE 'B%' OR id = ANY('{3}') ORDER BY id",
        "SELECT c.name, sum(total) FROM shop.customer c JOIN shop.orders o ON c.id = customer_id GROUP BY 1 ORDER BY 2",
        // The join stays in PostgreSQL, which has two cursors open.
        "SELECT count(*) FROM shop.orders a JOIN shop.orders b ON a.id = b.id + (random() * 0)::int",
        "SELECT id, (SELECT max(day) FROM shop.orders WHERE customer_id = c.id) FROM shop.customer c ORDER BY id",
        "SELECT id FROM shop.orders WHERE day > '2024-02-01' ORDER BY total DESC LIMIT 3 OFFSET 1"
      })
  void givesTheRowsOfTheTables(String query) {
    assertThat(LOCAL.query(query)).isEqualTo(Clients.reference().query(query)).isNotEmpty();
  }

  @Test
  void writesToALocalTable() {
    Database accio = Clients.server().database();
    accio.execute("CREATE TABLE inbox (id integer PRIMARY KEY, note text)");
    LOCAL.execute(
        "IMPORT FOREIGN SCHEMA public LIMIT TO (inbox) FROM SERVER accio INTO public",
        "BEGIN",
        "INSERT INTO inbox VALUES (1, 'a'), (2, 'b')",
        "SAVEPOINT s",
        "DELETE FROM inbox",
        "ROLLBACK TO s",
        "UPDATE inbox SET note = 'c' WHERE id = 2",
        "COMMIT");
    List<List<@Nullable String>> rows = accio.query("SELECT id || note FROM inbox ORDER BY 1");
    accio.execute("DROP TABLE inbox");

    assertThat(rows).containsExactly(List.of("1a"), List.of("2c"));
  }
}
