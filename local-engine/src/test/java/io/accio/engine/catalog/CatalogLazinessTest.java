package io.accio.engine.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.ErrorCode;
import io.accio.config.SourceConfig;
import io.accio.engine.store.Client;
import io.accio.workload.server.Database;
import io.accio.workload.server.FaultyProxy;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A query about one table describes only that one, and asks only its source. Here another source is
 * down, which would give a warning, and another table is locked, which would stop a description of
 * it.
 */
@Timeout(60)
class CatalogLazinessTest {
  private static Database shop;
  private static FaultyProxy away;
  private static Connection locking;
  private static Client client;

  @BeforeAll
  static void open() throws SQLException {
    shop = PostgresServer.shared().createDatabase();
    shop.execute(
        """
        CREATE TYPE state AS ENUM ('new', 'paid');
        CREATE TABLE buyer (id int PRIMARY KEY);
        CREATE TABLE order_item (id int PRIMARY KEY, buyer int REFERENCES buyer, state state DEFAULT 'new');
        CREATE INDEX by_buyer ON order_item (buyer);
        COMMENT ON TABLE order_item IS 'wanted';
        CREATE TABLE locked (id int);
        CREATE VIEW over_locked AS TABLE locked""");
    away = new FaultyProxy(PostgresServer.shared().port());
    away.refuse();
    locking = shop.connect();
    locking.setAutoCommit(false);
    try (Statement statement = locking.createStatement()) {
      statement.execute("LOCK TABLE locked");
    }
    client = openClient();
  }

  @AfterAll
  static void close() throws SQLException {
    client.close();
    locking.close();
    away.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = 'shop' AND relname = 'order_item' AND relnatts = 3",
        "pg_class c LEFT JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname ~ '^(shop)$' AND relname ~ '^(order_item)$' AND relhasindex",
        "pg_class c, pg_namespace n WHERE n.oid = relnamespace AND nspname LIKE 'sh_p' AND relname LIKE 'order_item' AND relhasindex",
        "pg_class WHERE relname ~ '^(by_.*)$' AND pg_table_is_visible(oid) AND relnatts = 1",
        "pg_class WHERE relname = 'order_item' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = 'shop') AND relhasindex",
        "pg_class WHERE relname IN ('order_item', 'missing') AND pg_table_is_visible(oid) AND obj_description(oid, 'pg_class') = 'wanted'",
        "pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = 'shop.order_item'::regclass AND typname = 'state'",
        "pg_attribute a WHERE attrelid = to_regclass('order_item') AND EXISTS (SELECT FROM pg_attrdef WHERE adrelid = a.attrelid AND adnum = a.attnum)",
        "pg_index JOIN pg_class i ON i.oid = indexrelid WHERE indrelid = ANY (ARRAY['order_item'::regclass::oid]) AND pg_get_indexdef(i.oid) LIKE '%(buyer)'",
        "pg_constraint JOIN pg_attribute ON attrelid = confrelid AND attnum = confkey[1] WHERE conrelid = 'order_item'::regclass",
        "pg_constraint WHERE confrelid IN (SELECT pg_partition_ancestors('buyer') UNION ALL VALUES ('buyer'::regclass))",
        "pg_indexes WHERE (schemaname, tablename) IN (('shop', 'buyer'), ('shop', 'missing'))",
        "information_schema.columns WHERE quote_ident(table_schema) = 'shop' AND lower(table_name) = 'buyer'",
        "information_schema.table_constraints JOIN information_schema.key_column_usage USING (table_schema, table_name, constraint_name) WHERE table_schema = 'shop' AND table_name = 'buyer'"
      })
  void describesOnlyTheTablesThatItNames(String rest) {
    assertThat(client.value("SELECT count(*) FROM " + rest)).isEqualTo("1");
    assertThat(client.session().takeWarnings()).isEmpty();
  }

  @Test
  void aListingOfNamesDescribesNoTable() {
    assertThat(
            client.rows(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = 'shop'"))
        .containsExactlyInAnyOrder("buyer", "order_item", "locked", "over_locked");
  }

  @Test
  void aWaitForASourceEndsWithTheStatementsTimeLimit() {
    try (Client other = openClient()) {
      other.run("SET statement_timeout = 300");
      other.fails("SELECT definition FROM pg_views WHERE schemaname = 'shop'", ErrorCode.CANCELLED);
    }
  }

  @Test
  void anOidFromBeforeARestartLeadsToItsSource() {
    String table = client.value("SELECT 'order_item'::regclass::oid");
    try (Client restarted = openClient()) {
      assertThat(
              restarted.rows(
                  "SELECT attname FROM pg_attribute WHERE attrelid = "
                      + table
                      + " ORDER BY attnum"))
          .containsExactly("id", "buyer", "state");
      assertThat(restarted.session().takeWarnings()).isEmpty();
    }
  }

  @Test
  void aSourceThatIsDownIsLeftOutWithAWarning() {
    assertThat(client.rows("SELECT schemaname FROM pg_tables WHERE tablename = 'buyer'"))
        .containsExactly("shop");
    assertThat(client.session().takeWarnings())
        .singleElement()
        .satisfies(
            warning ->
                assertThat(warning.message()).startsWith("The listing leaves out source away."));
    client.fails("SELECT * FROM pg_tables WHERE schemaname = 'away'", ErrorCode.SOURCE_FAILED);
    client.fails("SELECT 'away.buyer'::regclass", ErrorCode.SOURCE_FAILED);
  }

  @Test
  void aSourceThatSaysNothingIsWaitedForOnlyOnce() {
    try (FaultyProxy silent = new FaultyProxy(PostgresServer.shared().port());
        Client other =
            Client.open(
                SourceConfig.of("shop", shop.url()),
                SourceConfig.of("silent", shop.throughPort(silent.port()).url()))) {
      silent.stall();
      String schemas = "SELECT nspname FROM pg_namespace WHERE nspname LIKE 's%'";
      assertThat(other.rows(schemas)).containsExactly("shop");
      other.run("SET statement_timeout = '4 s'");
      assertThat(other.rows(schemas)).containsExactly("shop");
      assertThat(other.session().takeWarnings().get(0).message())
          .contains("silent has not answered");
    }
  }

  @Test
  void allOfASchemaIsReadInAFewQueriesAndThenShared() {
    Database many = MariaDbServer.shared().createDatabase();
    many.execute(
        IntStream.range(0, 40)
            .mapToObj(i -> "CREATE TABLE t" + i + " (id int PRIMARY KEY, n int) ENGINE = MEMORY")
            .toList());
    String columns = "SELECT count(*) FROM information_schema.columns WHERE table_schema = 'many'";
    try (Client other = Client.open(SourceConfig.of("many", many.url()))) {
      other.rows("SELECT * FROM pg_namespace");
      long before = selects(many);
      assertThat(other.value(columns)).isEqualTo("80");
      long between = selects(many);
      assertThat(other.value(columns)).isEqualTo("80");
      assertThat(between - before).isLessThan(20);
      assertThat(selects(many) - between).isLessThan(6);

      many.execute("DROP TABLE t1", "CREATE TABLE added (a int, b int, c int)");
      assertThat(other.value(columns)).isEqualTo("81");
      many.execute("ALTER TABLE t2 ADD later int");
      assertThat(other.value(columns + " AND table_name = 't2'")).isEqualTo("3");
      assertThat(other.value(columns)).isEqualTo("82");
    }
  }

  private static long selects(Database server) {
    return Long.parseLong(server.query("SHOW GLOBAL STATUS LIKE 'Com_select'").get(0).get(1));
  }

  private static Client openClient() {
    Client opened =
        Client.open(
            SourceConfig.of("shop", shop.url()),
            SourceConfig.of("away", shop.throughPort(away.port()).url()));
    opened.run("SET search_path = shop", "SET statement_timeout = '20 s'");
    return opened;
  }
}
