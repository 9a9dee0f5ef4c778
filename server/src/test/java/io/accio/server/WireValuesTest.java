package io.accio.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.config.Configuration;
import io.accio.types.SqlType;
import io.accio.workload.server.Database;
import io.accio.workload.server.WireReader;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every type's edge values leave the server with PostgreSQL's bytes, in text and in binary. */
class WireValuesTest {
  private static final List<String> ZONES = List.of("UTC", "America/New_York", "Asia/Kathmandu");

  private static WireReader accio;
  private static WireReader postgres;

  @BeforeAll
  static void connect() throws SQLException {
    TestServer.source().execute("CREATE EXTENSION IF NOT EXISTS citext");
    accio = new WireReader(TestServer.shared().database(), TestServer.source());
    postgres = new WireReader(TestServer.source(), TestServer.source());
  }

  @AfterAll
  static void disconnect() throws SQLException {
    accio.close();
    postgres.close();
  }

  /** By the SQL of their types, in canonical form. The first of each is NULL. */
  static Map<String, List<String>> edges() {
    Map<SqlType, List<String>> byType = EngineTests.call("allowlist.Edges", "byType");
    Map<String, List<String>> edges = new LinkedHashMap<>();
    byType.forEach((type, values) -> edges.put(type.toString(), values));
    // Only a source can define an enum.
    edges.remove("enum");
    edges.put("jsonpath", Arrays.asList(null, "$.\"a\"[*]?(@ > 1)"));
    return edges;
  }

  static String literal(String value, String type) {
    return "CAST(%s AS %s)"
        .formatted(value == null ? "NULL" : "'" + value.replace("'", "''") + "'", type);
  }

  /** A table {@code t (n, v)} of these values. */
  static String table(String type, List<String> values) {
    return IntStream.range(0, values.size())
        .mapToObj(n -> "(" + n + ", " + literal(values.get(n), type) + ")")
        .collect(joining(", ", "(VALUES ", ") AS t (n, v)"));
  }

  @TestFactory
  Stream<DynamicTest> edgeValuesAloneInArraysAndInRows() {
    return DynamicTest.stream(
        edges().entrySet().stream(),
        Map.Entry::getKey,
        edges -> {
          String type = edges.getKey();
          String array = type.endsWith("[]") ? "" : ", ARRAY[v, NULL]";
          String sql =
              "SELECT v, ROW(n, v)%s FROM %s ORDER BY n"
                  .formatted(array, table(type, edges.getValue()));
          for (String zone : type.contains("tz") ? ZONES : List.of("UTC")) {
            compare(zone, sql);
          }
        });
  }

  @Test
  void randomValuesOfTheTypesThatAreWrittenWithoutObjects() throws SQLException {
    TestServer.source()
        .execute(
            "SELECT setseed(0.5)",
            """
            CREATE TABLE random_values AS
            SELECT n, (sign * 10 ^ (random() * 18.9))::bigint AS whole,
              (sign * 10 ^ (random() * 15 - 3))::numeric(15, 2) AS price,
              round((sign * 10 ^ (random() * 19 - 4))::numeric, n % 9 - 4)::numeric(18, 3) AS round,
              (sign * 10 ^ (random() * 18 - 6))::numeric(18, 5) AS rate,
              (sign * 10 ^ (random() * 39 - 22))::numeric(38, 20) AS wide,
              (sign * 10 ^ (random() * 9 - 10))::numeric(25, 25) AS tiny,
              round((sign * 10 ^ (random() * 30 - 15))::numeric, n % 20) AS free,
              round((sign * 10 ^ (random() * 22 - 6))::numeric, n % 12)::float8 AS short_double,
              sign * 10 ^ (random() * 26 - 8) AS long_double,
              round((sign * 10 ^ (random() * 13 - 6))::numeric, n % 9)::real AS short_real,
              (sign * 10 ^ (random() * 14 - 6))::real AS long_real,
              date '0001-01-01' + (random() * 3700000)::int - 20000 AS day,
              time '0:00' + round((random() * 86400)::numeric, n % 7) * interval '1 s' AS clock,
              timestamp '2000-01-01' + sign * 10 ^ (random() * 11.3) * interval '1 s' AS moment,
              timestamptz '2000-01-01Z' + sign * 10 ^ (random() * 11.3) * interval '1 s' AS instant,
              md5(n::text)::uuid AS id, decode(md5(n::text), 'hex') AS bytes
            FROM (SELECT n, n % 2 * 2 - 1 AS sign FROM generate_series(1, 5000) n) s
            """);
    for (String zone : ZONES) {
      compare(zone, "SELECT * FROM %s ORDER BY n", "pg.random_values", "random_values");
    }
  }

  @Test
  void aSourcesOwnTypesAreSentAsTextAndRecords() throws SQLException {
    TestServer.source()
        .execute(
            "CREATE TYPE own_mood AS ENUM ('sad', 'it''s')",
            "CREATE TYPE own_pair AS (mood own_mood, since timestamptz)",
            "CREATE TABLE own_types AS SELECT 'it''s'::own_mood AS mood, '{sad}'::own_mood[] AS moods,"
                + " ROW('sad', '2024-07-01Z')::own_pair AS pair, point '(1,2)' AS place");
    try (WireReader judge = new WireReader(TestServer.source(), TestServer.source())) {
      judge.execute("SET TIME ZONE 'Asia/Tokyo'");
      accio.execute("SET TIME ZONE 'Asia/Tokyo'");
      assertThat(accio.query("TABLE pg.own_types"))
          .isEqualTo(judge.query("SELECT mood, moods, pair, place::text FROM own_types"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "least(v COLLATE \"de-x-icu\", 'B'::text), greatest(v COLLATE \"de-x-icu\", 'B') < 'c'",
        "coalesce(v, 'b'), nullif(v, 'b'), v || v, ARRAY[v], v::varchar, ROW(v, 1.5), v::name",
        "'pg_class'::regclass, '{int4,NULL}'::regtype[], ROW(n::regtype, 'pg_catalog'::regnamespace)",
        "NULL, 'a', ARRAY[]::int[], '1 2'::int2vector, ''::oidvector, '7'::xid"
      })
  void expressionsHavePostgresTypes(String list) throws SQLException {
    compare("UTC", "SELECT " + list + " FROM " + table("varchar(3)", List.of("a", "b", "C")));
  }

  @Test
  void textWithAZeroByteIsRefusedRatherThanCutShort(@TempDir Path folder) {
    Database file = Database.sqlite(folder.resolve("notes.db"));
    file.execute(
        "CREATE TABLE notes (n int, note text)",
        "INSERT INTO notes VALUES (1, 'a first note'), (2, NULL), (3, 'ab' || char(0) || 'cdefghijk')");
    try (TestServer server = TestServer.start(Configuration.ofUrls(Map.of("lite", file.url())))) {
      assertThat(server.database().query("SELECT note FROM lite.notes WHERE n < 3")).hasSize(2);
      assertThatThrownBy(() -> server.database().query("TABLE lite.notes"))
          .hasMessageContaining("The column note holds a zero byte");
      assertThat(server.psql("SELECT to_json(note) FROM lite.notes WHERE n = 3").text())
          .isEqualTo("\"ab\\u0000cdefghijk\"\n");
    }
  }

  private static void compare(String zone, String sql) throws SQLException {
    compare(zone, "%s", sql, sql);
  }

  private static void compare(String zone, String sql, String ours, String theirs)
      throws SQLException {
    accio.execute("SET TIME ZONE '" + zone + "'");
    postgres.execute("SET TIME ZONE '" + zone + "'");
    WireReader.Result actual = accio.query(sql.formatted(ours));
    WireReader.Result expected = postgres.query(sql.formatted(theirs));
    assertThat(actual.columns()).isEqualTo(expected.columns());
    assertThat(actual.text()).hasSameSizeAs(expected.text());
    for (int row = 0; row < expected.text().size(); row++) {
      List<String> text = expected.text().get(row);
      assertThat(actual.text().get(row)).as("in %s", zone).isEqualTo(text);
      assertThat(actual.binary().get(row)).as("%s", text).isEqualTo(expected.binary().get(row));
    }
  }
}
