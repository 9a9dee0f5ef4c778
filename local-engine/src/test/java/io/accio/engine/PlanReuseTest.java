package io.accio.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.config.Configuration;
import io.accio.core.Pushdown;
import io.accio.core.RewriteOptions;
import io.accio.core.RewritePlan;
import io.accio.transfer.Cancellation;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanReuseTest {
  private static final String LOOKUP = "SELECT name FROM crm.customer WHERE id = ?";
  private static final String JOIN =
      "SELECT c.name, o.total FROM shop.orders o JOIN crm.customer c ON c.id = o.customer"
          + " WHERE o.id = ?";

  private static final Database DATABASE = create();
  private static final Accio ACCIO = open(DATABASE);

  private static Database create() {
    Database database = PostgresServer.shared().createDatabase();
    database.execute(
        "CREATE TABLE customer (id int PRIMARY KEY, name text UNIQUE)",
        "INSERT INTO customer SELECT i, 'c' || i FROM generate_series(-5, 5000) i",
        "CREATE TABLE orders (id int PRIMARY KEY, customer int, total int)",
        "INSERT INTO orders SELECT i, CASE WHEN i < 9 THEN i ELSE 9 END, i % 7"
            + " FROM generate_series(1, 20000) i",
        "CREATE TABLE line (o int, n int, item int, PRIMARY KEY (o, n))",
        "INSERT INTO line SELECT i / 3, i % 3, i FROM generate_series(0, 2999) i",
        "ANALYZE");
    return database;
  }

  private static Accio open(Database database) {
    return Accio.open(Configuration.ofUrls(Map.of("crm", database.url(), "shop", database.url())));
  }

  @AfterAll
  static void close() {
    ACCIO.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        LOOKUP,
        JOIN,
        "SELECT name FROM crm.customer WHERE ? = id AND id <> ?",
        "SELECT name FROM crm.customer WHERE id = ? AND id = ?",
        "SELECT name FROM crm.customer WHERE id = ?::int + 1 OR id = ?",
        "SELECT name, 2 FROM crm.customer WHERE id = ?::int + 1 LIMIT 2",
        "SELECT name FROM crm.customer WHERE name = 'c' || ?::text",
        "SELECT item FROM shop.line WHERE o = ? AND n = ?",
        "SELECT a.name, b.name FROM crm.customer a, shop.customer b WHERE a.id = ? AND b.id = ?",
        "SELECT name FROM crm.customer WHERE id = ? UNION ALL"
            + " SELECT name FROM crm.customer WHERE id = ?",
        "SELECT o.id, c.name FROM shop.orders o LEFT JOIN crm.customer c"
            + " ON c.id = ? AND c.id = o.customer WHERE o.id = ?",
        "SELECT count(*) FROM crm.customer c JOIN shop.orders o ON o.customer = c.id"
            + " WHERE c.id = ?",
        "SELECT (SELECT name FROM crm.customer WHERE id = ?) FROM shop.orders WHERE id = ?",
        "SELECT item FROM shop.line WHERE o IN (SELECT total FROM shop.orders WHERE id = ?)",
        "WITH w AS (SELECT * FROM shop.orders WHERE id = ?) SELECT a.total FROM w a, w b"
      })
  void anyValuesInTurnGiveTheAnswersOfPostgres(String sql) throws SQLException {
    List<@Nullable Object> values =
        Arrays.asList(1, 1, 2, 1, null, -3, 2L, "2", new BigDecimal("2.0"), 2.5, 9, 1);
    int count = (int) sql.chars().filter(sign -> sign == '?').count();
    try (Connection postgres = DATABASE.connect()) {
      for (int first = 0; first + count <= values.size(); first++) {
        List<@Nullable Object> given = values.subList(first, first + count);
        assertThat(answer(ACCIO, sql, given))
            .as("%s", given)
            .containsExactlyInAnyOrderElementsOf(expected(postgres, sql, given));
      }
    }
  }

  @Test
  void anotherKeyIsPlannedWithoutTheSources() {
    String byName = "SELECT id FROM crm.customer WHERE name = ?";
    String byBoth = "SELECT item FROM shop.line WHERE o = ? AND n = ?";
    try (Accio accio = open(DATABASE)) {
      plan(accio, LOOKUP, 1);
      plan(accio, JOIN, 1);
      plan(accio, byName, "c1");
      plan(accio, byBoth, 1, 2);
      accio.rewriter().sources().close();

      assertThat(plan(accio, LOOKUP, 77).toText()).contains("customer.id = 77");
      assertThat(plan(accio, JOIN, 78).toText()).contains("orders.id = 78");
      assertThat(plan(accio, byName, "it's").toText()).contains("name = 'it''s'");
      assertThat(plan(accio, byBoth, 5, 6).toText()).contains("line.o = 5", "line.n = 6");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT o.id FROM shop.orders o WHERE o.customer = ?",
        "SELECT o.id, name FROM crm.customer c JOIN shop.orders o ON o.customer = c.id"
            + " WHERE c.id = ?"
      })
  void aValueThatMayKeepMostRowsGetsItsOwnPlan(String sql) {
    assertThat(mostRows(plan(ACCIO, sql, 1))).isLessThan(100);
    assertThat(mostRows(plan(ACCIO, sql, 9))).isGreaterThan(15_000);
    assertThat(mostRows(plan(ACCIO, sql, 2))).isLessThan(100);
  }

  @Test
  void aValueThatASourceCannotSpellChangesOnlyItsOwnPlan() {
    String sql = "SELECT id AS spelled FROM crm.customer WHERE name = ?";
    assertThat(answer(ACCIO, sql, List.of("c\0"))).isEmpty();
    assertThat(plan(ACCIO, sql, "c1").toText()).contains("name = 'c1'");
    assertThat(answer(ACCIO, sql, List.of("d\0"))).isEmpty();
    assertThat(plan(ACCIO, sql, "c2").toText()).contains("name = 'c2'");
  }

  @Test
  void followsEachChangeOfATable() {
    String sql = "SELECT * FROM crm.changing WHERE id = ?";
    DATABASE.execute(
        "CREATE TABLE changing (id int PRIMARY KEY, a int)", "INSERT INTO changing VALUES (1, 10)");
    assertThat(answer(ACCIO, sql, List.of(1))).containsExactly(List.of("1", "10"));

    DATABASE.execute("ALTER TABLE changing ALTER a TYPE real USING a / 4.0, ADD b int DEFAULT 7");
    assertThat(answer(ACCIO, sql, List.of(1))).containsExactly(List.of("1", "2.5", "7"));

    DATABASE.execute("DROP TABLE changing", "CREATE VIEW changing AS SELECT 'x' AS c, 1 AS id");
    assertThat(answer(ACCIO, sql, List.of(1))).containsExactly(List.of("x", "1"));

    DATABASE.execute("DROP VIEW changing");
    assertThatThrownBy(() -> answer(ACCIO, sql, List.of(1))).hasMessageContaining("no table");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "i::bigint",
        "'it''s ' || i",
        "i::char(6)",
        "(i / 8.0)::numeric(9, 3)",
        "date '0001-01-09' - i",
        "timestamptz '2020-01-01' + i * interval '1.5 s'",
        "md5(i::text)::uuid"
      })
  void aLoneRowGivesItsKeyOrNone(String key) {
    String table = "keyed" + Integer.toUnsignedString(key.hashCode());
    DATABASE.execute(
        "CREATE TABLE %s AS SELECT i, CASE WHEN i > 1 THEN %s END AS k".formatted(table, key)
            + " FROM generate_series(1, 20000) i",
        "ANALYZE " + table);
    String sql =
        "SELECT b.i FROM crm.%1$s a JOIN shop.%1$s b USING (k) WHERE a.i = ?".formatted(table);

    assertThat(answer(ACCIO, sql, List.of(1))).isEmpty();
    assertThat(answer(ACCIO, sql, List.of(77))).containsExactly(List.of("77"));
  }

  @Test
  void theClockMovesOn() {
    String sql = "SELECT now() FROM crm.customer WHERE id = 1";
    assertThat(answer(ACCIO, sql, List.of())).isNotEqualTo(answer(ACCIO, sql, List.of()));
  }

  @Test
  void threadsShareAPlanAndNotItsValues() {
    IntStream.rangeClosed(1, 80)
        .parallel()
        .forEach(
            id ->
                assertThat(answer(ACCIO, JOIN, List.of(id)))
                    .containsExactly(List.of("c" + Math.min(id, 9), "" + id % 7)));
  }

  private static long mostRows(RewritePlan plan) {
    return plan.pushdowns().stream().mapToLong(Pushdown::estimatedRows).max().orElseThrow();
  }

  private static RewritePlan plan(Accio accio, String sql, Object... values) {
    return accio.rewriter().rewrite(sql, Arrays.asList(values), RewriteOptions.DEFAULT);
  }

  private static List<List<@Nullable String>> answer(
      Accio accio, String sql, List<@Nullable Object> values) {
    List<List<@Nullable String>> answer = new ArrayList<>();
    try (QueryResult result =
        accio.query(sql, values, RewriteOptions.DEFAULT, new Cancellation())) {
      for (Rows rows = result.rows(); rows.next(); ) {
        answer.add(IntStream.range(0, result.columns().size()).mapToObj(rows::text).toList());
      }
    }
    return answer;
  }

  private static List<List<@Nullable String>> expected(
      Connection postgres, String sql, List<@Nullable Object> values) throws SQLException {
    try (PreparedStatement statement =
        postgres.prepareStatement(sql.replaceAll("(crm|shop)\\.", ""))) {
      for (int i = 0; i < values.size(); i++) {
        if (values.get(i) instanceof String untyped) {
          statement.setObject(i + 1, untyped, Types.OTHER);
        } else {
          statement.setObject(i + 1, values.get(i));
        }
      }
      return Database.rowsOf(statement.executeQuery());
    }
  }
}
