package io.accio.engine.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.ChangesConfig;
import io.accio.config.SourceConfig;
import io.accio.engine.meaning.Answer;
import io.accio.engine.meaning.Verdict;
import io.accio.engine.store.Client;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Queries over a star schema that views may answer, each held to PostgreSQL. */
class ViewMatchingTest {
  private static final String STAR =
      " FROM shop.sale s JOIN shop.store t ON t.id = s.store JOIN shop.item i ON i.id = s.item ";

  private static Database shop;
  private static Connection judge;
  private static Client client;

  @BeforeAll
  static void createTables() throws SQLException {
    shop = PostgresServer.logging().createDatabase();
    shop.execute(
        "CREATE SCHEMA shop",
        "ALTER DATABASE "
            + shop.query("SELECT current_database()").get(0).get(0)
            + " SET search_path = shop",
        "CREATE TABLE shop.store (id int PRIMARY KEY, region text, city text)",
        "CREATE TABLE shop.item (id int PRIMARY KEY, brand text, size numeric)",
        "CREATE TABLE shop.tag (item int, label text)",
        "CREATE TABLE shop.sale (id int PRIMARY KEY, store int, item int, day date, units int NOT NULL, price numeric(8,2))",
        "INSERT INTO shop.store SELECT i, nullif(chr(97 + i % 3), 'c'), 'city ' || i % 5 FROM generate_series(1, 8) i",
        "INSERT INTO shop.item SELECT i, 'brand ' || i % 4, round(1, i % 2) FROM generate_series(1, 10) i",
        "INSERT INTO shop.tag SELECT i % 7, 'tag ' || i % 2 FROM generate_series(1, 12) i",
        """
        INSERT INTO shop.sale SELECT i, nullif(i * 7 % 10, 0), i * 3 % 11, date '2024-01-01' + i * 13 % 90, i % 6,
          nullif(i * 17 % 23, 0) / 4.0 FROM generate_series(1, 600) i""");
    judge = shop.connect();
    client = Client.open(SourceConfig.of("shop", shop.url()));
    client.run("SET max_staleness = '1 hour'");
  }

  @AfterEach
  void dropView() {
    client.run("DROP MATERIALIZED VIEW IF EXISTS v, w");
  }

  @AfterAll
  static void close() throws SQLException {
    client.close();
    judge.close();
  }

  @Test
  void aSummaryIsRolledUp() {
    view(
        "SELECT region, city, brand, day, count(*) AS n, sum(units) AS u, sum(price) AS p, count(price) AS c, max(price) AS m"
            + STAR
            + "GROUP BY 1, 2, 3, 4");
    answers(
        "SELECT region, brand, sum(price), count(*), grouping(region, brand)"
            + STAR
            + "GROUP BY ROLLUP (region, brand)",
        "SELECT city, brand, avg(price), avg(units), max(price)"
            + STAR
            + "GROUP BY CUBE (city, brand)",
        "SELECT date_trunc('month', day), sum(units) FILTER (WHERE region = 'a'), count(DISTINCT city), min(day)"
            + STAR
            + "GROUP BY 1",
        "SELECT count(*), sum(units)" + STAR + "WHERE region = 'none'",
        "SELECT brand, sum(price) FROM shop.item i, shop.sale s, shop.store t WHERE s.store = t.id AND s.item = i.id AND day < '2024-02-01' GROUP BY 1 HAVING count(*) > 3 ORDER BY 2 DESC LIMIT 2",
        "SELECT DISTINCT region" + STAR);
    leaves(
        "SELECT region, min(price)" + STAR + "GROUP BY 1",
        "SELECT region, sum(price)" + STAR + "WHERE units > 2 GROUP BY 1",
        "SELECT region, count(DISTINCT price)" + STAR + "GROUP BY 1",
        "SELECT region, sum(units) FROM shop.sale s JOIN shop.store t ON t.id = s.store GROUP BY 1",
        "SELECT region, sum(units)"
            + STAR.replace("JOIN shop.item", "LEFT JOIN shop.item")
            + "GROUP BY 1",
        "SELECT region, sum(units)" + STAR.replace("s.item", "s.store") + "GROUP BY 1",
        "SELECT region" + STAR);
  }

  @Test
  void aSummaryOfTheFactsIsJoinedWithTheirDimensions() {
    view(
        "SELECT store, item, sum(price) AS p, count(*) AS n FROM shop.sale WHERE units > 1 GROUP BY 1, 2");
    answers(
        "SELECT region, brand, sum(price), count(*)"
            + STAR
            + "WHERE units > 1 GROUP BY ROLLUP (1, 2)",
        "SELECT label, count(*), max(label) FROM shop.sale LEFT JOIN shop.tag USING (item) WHERE units > 1 GROUP BY 1",
        "SELECT sum(price) FROM shop.sale WHERE units > 1 AND item IN (SELECT item FROM shop.tag)");
    leaves(
        "SELECT store, sum(price) FROM shop.sale GROUP BY 1",
        "SELECT store, sum(price) FROM shop.sale WHERE units > 2 GROUP BY 1",
        "SELECT sum(t.id)" + STAR + "WHERE units > 1");
  }

  @Test
  void aLookupThatTheQueryLacksChangesNoRow() {
    view(
        "SELECT region, day, sum(units) AS u FROM shop.sale s LEFT JOIN shop.store t ON t.id = s.store GROUP BY 1, 2");
    answers("SELECT day, sum(units) FROM shop.sale GROUP BY 1");
    view(
        "SELECT label, day, sum(units) AS u FROM shop.sale LEFT JOIN shop.tag USING (item) GROUP BY 1, 2");
    leaves("SELECT day, sum(units) FROM shop.sale GROUP BY 1");
  }

  @Test
  void aLookupInATableThatHasLostItsKeyIsNotLeftOut() {
    shop.execute(
        "CREATE TABLE shop.zone (id int PRIMARY KEY, name text)",
        "INSERT INTO shop.zone VALUES (1, 'a')");
    view(
        "SELECT name, count(*) AS n FROM shop.sale LEFT JOIN shop.zone z ON z.id = store GROUP BY 1");
    answers("SELECT count(*) FROM shop.sale");

    shop.execute(
        "ALTER TABLE shop.zone DROP CONSTRAINT zone_pkey", "INSERT INTO shop.zone VALUES (1, 'b')");
    client.run("REFRESH MATERIALIZED VIEW v");

    leaves("SELECT count(*) FROM shop.sale");
  }

  @Test
  void keysThatAViewHoldsOnceStayApartInGroupingSets() {
    view("SELECT store, city, count(*) AS n" + STAR + "GROUP BY 1, 2");
    answers(
        "SELECT s.store, t.id, count(*), grouping(s.store, t.id)"
            + STAR
            + "GROUP BY CUBE (s.store, t.id)",
        "SELECT string_agg(DISTINCT city, ',' ORDER BY city), array_agg(DISTINCT store ORDER BY store DESC)"
            + STAR);
  }

  @Test
  void whatAViewHasLostIsNotMadeUp() {
    view("SELECT size, count(*) AS n FROM shop.item GROUP BY 1");
    leaves("SELECT size::text, count(*) FROM shop.item GROUP BY 1");
    view("SELECT count(*) AS n FROM shop.sale WHERE units > 9");
    answers("SELECT count(units) + 1 FROM shop.sale WHERE units > 9");
    leaves(
        "SELECT max(1) FROM shop.sale WHERE units > 9",
        "SELECT label, count(*) FROM shop.sale, shop.tag WHERE units > 9 GROUP BY 1");
  }

  @Test
  void anyViewAnswersItsOwnQueryInItsOrder() {
    for (String query :
        List.of(
            "SELECT id, price FROM shop.sale ORDER BY price DESC, id LIMIT 7",
            "SELECT id, rank() OVER (PARTITION BY store ORDER BY price) FROM shop.sale ORDER BY 2, 1",
            "WITH n AS (SELECT store, count(*) FROM shop.sale GROUP BY 1) SELECT store FROM n WHERE count = (SELECT max(count) FROM n)",
            "SELECT a.id, b.city FROM shop.store a JOIN shop.store b ON a.id = b.id + 1")) {
      view(query);
      answers(query);
    }
    answers("SELECT x.city FROM shop.store x, shop.store y WHERE y.id = x.id + 1 AND y.id > 3");
  }

  @Test
  void aFollowedViewStandsInUnaskedAndNoOtherDoes() {
    String totals = "SELECT store, sum(units) AS u FROM shop.sale GROUP BY 1";
    String query = "SELECT sum(units) FROM shop.sale";
    try (Client compared = Client.open(SourceConfig.of("shop", shop.url()));
        Client followed =
            Client.open(SourceConfig.of("shop", shop.url()).withChanges(ChangesConfig.LOG))) {
      for (Client each : List.of(compared, followed)) {
        each.run("CREATE MATERIALIZED VIEW v AS " + totals);
      }
      shop.execute("UPDATE shop.sale SET units = units + 1 WHERE id = 6");
      for (Client each : List.of(compared, followed)) {
        assertThat(each.value(query)).isEqualTo(shop.query(query).get(0).get(0));
      }
      assertThat(compared.value("EXPLAIN " + query)).doesNotContain("stands in");
      Client.eventually(
          () ->
              followed
                  .value("EXPLAIN " + query)
                  .contains("View v stands in for shop.sale (caught up with the log)"));
    }
  }

  /** {@code -Dmatching.views=300} is the long form. */
  @Test
  void randomSummariesAnswerRandomQueriesRightly() {
    Random random = new Random(Long.getLong("seed", 1));
    int views = Integer.getInteger("matching.views", 6);
    int answered = 0;
    for (int round = 0; round < views; round++) {
      StarQueries queries = new StarQueries(random);
      view(queries.view());
      for (int query = 0; query < 20; query++) {
        answered += usesView(queries.query()) ? 1 : 0;
      }
    }
    assertThat(answered).isBetween(views * 3, views * 17);
  }

  private static void view(String query) {
    client.run("DROP MATERIALIZED VIEW IF EXISTS v", "CREATE MATERIALIZED VIEW v AS " + query);
  }

  private static void answers(String... queries) {
    Stream.of(queries).forEach(query -> assertThat(usesView(query)).as(query).isTrue());
  }

  private static void leaves(String... queries) {
    Stream.of(queries).forEach(query -> assertThat(usesView(query)).as(query).isFalse());
  }

  private static boolean usesView(String query) {
    Answer expected = Answer.of(judge, query);
    Answer actual = Answer.evenIfBroken(() -> client.result(query));
    assertThat(Verdict.of(expected, actual, query.contains("ORDER BY")))
        .as(
            () ->
                "%s%nover %s%n%s%n%s"
                    .formatted(query, client.status("v", "definition"), expected, actual))
        .isEqualTo(Verdict.SAME_ROWS);
    return actual.plan().localTables().stream()
        .anyMatch(table -> table.name().equals(List.of("v")));
  }
}
