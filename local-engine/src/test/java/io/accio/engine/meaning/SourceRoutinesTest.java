package io.accio.engine.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.ChangesConfig;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.SourceConfig;
import io.accio.core.Pushdown;
import io.accio.core.RewriteOptions;
import io.accio.core.Strategy;
import io.accio.engine.Accio;
import io.accio.engine.store.Client;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opaque types, and the functions that only a source knows. The queries in {@code
 * routines/queries.sql} give PostgreSQL's answer, unless a comment at their end says that they are
 * "refused", or work only "in the source" and so not with pushdown off.
 */
class SourceRoutinesTest {
  private static final Path FOLDER = Path.of("src/test/resources/routines");
  private static final Pattern MARK =
      Pattern.compile("/\\* (?:refused: (.*)|fails with (\\w{5})|in the source) \\*/$");
  private static final String OWN_PATH =
      "DO 'BEGIN EXECUTE format(''ALTER DATABASE %I SET search_path = public, ext'', current_database()); END'";
  private static final Map<Mode, Accio> ENGINES = new EnumMap<>(Mode.class);
  private static Database first;
  private static Map<String, String> urls;
  private static Connection judge;

  @BeforeAll
  static void load() throws IOException, SQLException {
    String routines = Files.readString(FOLDER.resolve("routines.ddl"));
    String tables = Files.readString(FOLDER.resolve("tables.ddl"));
    Database reference = PostgresServer.shared().createDatabase();
    first = PostgresServer.shared().createDatabase();
    Database second = PostgresServer.shared().createDatabase();
    for (Database database : List.of(reference, first, second)) {
      database.execute(routines, OWN_PATH);
    }
    for (String schema : List.of("a", "b")) {
      reference.execute("CREATE SCHEMA " + schema, "SET search_path = " + schema + ", ext", tables);
    }
    first.execute(tables);
    second.execute(tables);
    urls = Map.of("a", first.url(), "b", second.url());
    judge = reference.connect();
    for (Mode mode : Mode.values()) {
      ENGINES.put(mode, mode.open(urls));
    }
  }

  @AfterAll
  static void close() throws SQLException {
    ENGINES.values().forEach(Accio::close);
    judge.close();
  }

  static Stream<String> queries() throws IOException {
    return Files.readAllLines(FOLDER.resolve("queries.sql")).stream()
        .filter(line -> line.endsWith(";"))
        .map(line -> line.substring(0, line.length() - 1));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void agreesWithPostgresOrIsRefusedByName(String sql) {
    Matcher mark = MARK.matcher(sql);
    boolean marked = mark.find();
    if (marked && mark.group(1) != null) {
      ENGINES.forEach(
          (mode, accio) ->
              assertThat(Answer.of(accio, sql, mode.options).error())
                  .as("%s in %s", sql, mode)
                  .contains(mark.group(1)));
      return;
    }
    Answer expected = Answer.of(judge, sql);
    assertThat(expected.sqlState())
        .as("%s%n%s", sql, expected.error())
        .isEqualTo(marked ? mark.group(2) : null);
    for (Mode mode : Mode.values()) {
      Answer actual = Answer.of(ENGINES.get(mode), sql, mode.options);
      if (mode == Mode.LOCAL && sql.endsWith("in the source */")) {
        assertThat(actual.error()).as(sql).startsWith("Only its source knows");
      } else {
        SqlFilesTest.check(sql, expected, actual, mode.name());
      }
    }
    RewriteOptions noJoins = RewriteOptions.DEFAULT.withStrategy(Strategy.NOPUSH);
    SqlFilesTest.check(sql, expected, Answer.of(ENGINES.get(Mode.DEFAULT), sql, noJoins), "NOPUSH");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "attrs ? 'size'",
        "attrs -> 'colour' = 'red'",
        "path <@ 'top.a'",
        "name % 'bolt'",
        "to_tsvector('english', name) @@ to_tsquery('english', 'bolt')"
      })
  void aFilterUsesTheSourcesIndex(String condition) throws SQLException {
    first.execute(
        "CREATE INDEX IF NOT EXISTS keys ON part USING gin (attrs)",
        "CREATE INDEX IF NOT EXISTS colours ON part ((attrs -> 'colour'))",
        "CREATE INDEX IF NOT EXISTS paths ON part USING gist (path)",
        "CREATE INDEX IF NOT EXISTS trigrams ON part USING gin (name gin_trgm_ops)",
        "CREATE INDEX IF NOT EXISTS words ON part USING gin (to_tsvector('english', name))");
    String sql = "SELECT s.id FROM a.part p JOIN b.sale s ON s.part = p.stock WHERE " + condition;
    Pushdown pushdown =
        ENGINES.get(Mode.DEFAULT).rewriter().rewrite(sql).pushdowns().stream()
            .filter(each -> each.source().equals("a"))
            .findFirst()
            .orElseThrow();

    try (Connection connection = first.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(String.join("; ", pushdown.setup()) + "; SET enable_seqscan = off");
      assertThat(Database.rowsOf(statement.executeQuery("EXPLAIN " + pushdown.sql())).toString())
          .contains("Index Cond");
    }
  }

  @Test
  void parametersAreArguments() {
    String sql = "SELECT twice(?), attrs->?, attrs ?? ? FROM a.part WHERE path<@? AND id=?";

    assertThat(
            Answer.of(
                    ENGINES.get(Mode.DEFAULT),
                    sql,
                    List.of(21, "colour", "it's {0}", "top", 1),
                    RewriteOptions.DEFAULT)
                .rows())
        .containsExactly(List.of("42", "red", "f"));
  }

  @Test
  void aFunctionSeesTheSessionsTimeZone() {
    first.execute(
        "CREATE FUNCTION hour_of(int) RETURNS text STABLE RETURN to_char(to_timestamp($1), 'HH24')");
    try (Client client = openClient()) {
      client.run("SET TIME ZONE 'Asia/Tokyo'");

      assertThat(client.rows("SELECT DISTINCT hour_of(id) FROM a.part")).containsExactly("09");
    }
  }

  @Test
  void onlyACallThatMayDependOnTheZoneIsRefusedForIt() {
    first.execute(
        "CREATE TABLE stay AS SELECT tstzrange('2026-01-01Z', NULL) AS during, 'k=>v'::hstore AS attrs,"
            + " '{[2026-01-01 00:00Z,2026-01-01 01:00Z)}'::tstzmultirange AS busy");
    try (Client client = openClient()) {
      client.run(
          "CREATE VIEW tagged AS SELECT during FROM a.stay WHERE attrs ? 'k'",
          "CREATE VIEW early AS SELECT 1 FROM a.stay WHERE busy && '{[2026-01-01 00:30,)}'::tstzmultirange");
      assertThat(client.rows("TABLE early")).hasSize(1);
      client.run("SET TIME ZONE 'America/Lima'");

      assertThat(client.rows("TABLE tagged")).containsExactly("[\"2025-12-31 19:00:00-05\",)");
      client.fails("TABLE early", ErrorCode.UNSUPPORTED).hasMessageContaining("another time zone");
      client
          .fails("SELECT during FROM a.stay WHERE NOT isempty(busy)", ErrorCode.UNSUPPORTED)
          .hasMessageContaining("isempty");

      client.run("CREATE MATERIALIZED VIEW kept AS SELECT busy FROM a.stay");
      assertThat(client.rows("SELECT 1 FROM kept WHERE busy IS NOT NULL")).hasSize(1);
      for (String sql :
          List.of(
              "SELECT 1 FROM kept WHERE busy::text LIKE '%2026%'",
              "SELECT json_agg(busy) FROM kept",
              "SELECT jsonb_agg(kept) OVER () FROM kept",
              "CREATE MATERIALIZED VIEW texts AS SELECT concat(busy) FROM a.stay",
              "CREATE TABLE copied AS SELECT busy FROM a.stay")) {
        client.fails(sql, ErrorCode.UNSUPPORTED).hasMessageContaining("tstzmultirange");
      }
    }
  }

  @Test
  void anOwnOverloadIsReachedByItsSchema() {
    first.execute("CREATE FUNCTION ext.initcap(ext.ltree) RETURNS text IMMUTABLE RETURN 'path'");
    first.execute("CREATE FUNCTION ext.reverse(text) RETURNS text IMMUTABLE RETURN 'own'");

    assertThat(answer("SELECT initcap(path), ext.reverse(name) FROM a.part WHERE id = 1").rows())
        .containsExactly(List.of("path", "own"));
  }

  @Test
  void typingRunsNothing() {
    first.execute(
        "CREATE FUNCTION trap(int) RETURNS int IMMUTABLE LANGUAGE plpgsql SET search_path = ext AS 'BEGIN RAISE ''ran''; END'");

    assertThat(
            ENGINES.get(Mode.DEFAULT).rewriter().describe("SELECT trap(1) FROM a.part").columns())
        .singleElement()
        .satisfies(column -> assertThat(column.type()).hasToString("integer"));
  }

  @Test
  void aChangedFunctionIsNoticedAtOnce() {
    String sql = "SELECT fickle(id) FROM a.part WHERE id = 1";
    first.execute("CREATE FUNCTION fickle(bigint) RETURNS int IMMUTABLE RETURN 1");
    assertThat(answer(sql).rows()).containsExactly(List.of("1"));

    first.execute(
        "DROP FUNCTION fickle", "CREATE FUNCTION fickle(bigint) RETURNS real STABLE RETURN 1.5");
    assertThat(answer(sql).rows()).containsExactly(List.of("1.5"));
    first.execute("CREATE FUNCTION ext.fickle(int) RETURNS text STABLE RETURN 'closer'");
    assertThat(answer(sql).rows()).containsExactly(List.of("closer"));
    first.execute("ALTER FUNCTION ext.fickle(int) VOLATILE");
    assertThat(answer(sql).error()).contains("fickle is volatile");
  }

  @Test
  void copiesHoldOpaqueValuesAndLeaveTheirFunctionsToTheSource() {
    try (Client client = openClient()) {
      String paths = "SELECT path, count(*) FROM a.part GROUP BY 1";
      client.run(
          "SET max_staleness = '1 h'",
          "CREATE REPLICA OF a.part",
          "CREATE MATERIALIZED VIEW whole WITH (refresh_interval = '1 h') AS TABLE a.part",
          "CREATE MATERIALIZED VIEW paths WITH (refresh_interval = '1 h') AS " + paths);

      assertThat(client.rows("TABLE whole"))
          .hasSize(5)
          .hasSameElementsAs(client.rows("TABLE b.part"));
      assertThat(client.rows("TABLE paths")).hasSize(4).contains("top.a|2");
      assertThat(client.value("SELECT attrs -> 'size' FROM a.part WHERE id = 1")).isEqualTo("M");
      assertThat(client.value("SELECT count(DISTINCT box) FROM a.part")).isEqualTo("3");
      client
          .fails("SELECT nlevel(path) FROM whole", ErrorCode.UNSUPPORTED)
          .hasMessageContaining("nlevel");
      client
          .fails(
              "CREATE MATERIALIZED VIEW v AS SELECT p.path <@ q.path FROM a.part p, a.part q",
              ErrorCode.UNSUPPORTED)
          .hasMessageContaining("operator ext.ltree <@ ext.ltree");
      client
          .fails(
              "CREATE MATERIALIZED VIEW v AS SELECT DISTINCT box FROM a.part",
              ErrorCode.UNSUPPORTED)
          .hasMessageContaining("equality of ext.cube");
    }
  }

  @Test
  void aViewKeepsWhatItsSourceComputes(@TempDir Path folder) {
    Database shop = PostgresServer.logging().createDatabase();
    shop.execute(
        "CREATE TABLE item (id int PRIMARY KEY, price int, units int)",
        "INSERT INTO item VALUES (1, 10, 2), (2, 9, 0), (3, 8, 4)",
        "CREATE FUNCTION each_of(int, int) RETURNS int IMMUTABLE RETURN $1 / $2");
    SourceConfig source = SourceConfig.of("a", shop.url()).withChanges(ChangesConfig.LOG);
    try (Client client = Client.open(folder, source)) {
      client.run(
          "CREATE REPLICA OF a.item",
          "CREATE MATERIALIZED VIEW v AS SELECT sum(each_of(price, units)) FROM a.item WHERE units > 0");
      assertThat(client.value("TABLE v")).isEqualTo("7");
      assertThat(client.value("SELECT sum(price) FROM a.item WHERE units > 0")).isEqualTo("18");
    }
    try (Client client = Client.open(folder, source)) {
      shop.execute("UPDATE item SET units = 3 WHERE id = 2");
      client.run("REFRESH MATERIALIZED VIEW v");
      assertThat(client.value("TABLE v")).isEqualTo("10");

      shop.execute(
          "CREATE OR REPLACE FUNCTION each_of(int, int) RETURNS int STABLE RETURN $1 * $2");
      client.run("REFRESH MATERIALIZED VIEW v");
      assertThat(client.value("TABLE v")).isEqualTo("79");
      assertThat(client.rows("SELECT declared, followed FROM accio.replicas"))
          .containsExactlyInAnyOrder("t|t", "f|f");

      shop.execute("ALTER FUNCTION each_of VOLATILE");
      client
          .fails("REFRESH MATERIALIZED VIEW v", ErrorCode.UNSUPPORTED)
          .hasMessageContaining("volatile")
          .hasMessageNotContaining("At line");
      client.run("DROP MATERIALIZED VIEW v", "DROP REPLICA OF a.item");
    }
  }

  @Test
  void viewsOfOneTableOutliveAChangeToTheirFunction() {
    Database shop = PostgresServer.shared().createDatabase();
    shop.execute(
        "CREATE TABLE item AS SELECT 1 AS id, 10 AS price",
        "CREATE FUNCTION taxed(int) RETURNS int IMMUTABLE RETURN $1 * 2");
    try (Client client = Client.open(SourceConfig.of("a", shop.url()))) {
      client.run(
          "CREATE MATERIALIZED VIEW plain AS SELECT price FROM a.item",
          "CREATE MATERIALIZED VIEW one AS SELECT taxed(price) FROM a.item",
          "CREATE MATERIALIZED VIEW two AS SELECT taxed(id) FROM a.item");

      shop.execute(
          "ALTER TABLE item ALTER id TYPE smallint",
          "CREATE OR REPLACE FUNCTION taxed(int) RETURNS int STABLE RETURN $1 * 3");
      client.run("REFRESH MATERIALIZED VIEW one", "REFRESH MATERIALIZED VIEW two");

      assertThat(client.rows("SELECT * FROM plain, one, two")).containsExactly("10|30|3");
    }
  }

  @Test
  void aViewSeesATableInOneStateHoweverOftenItReadsIt() {
    Database shop = PostgresServer.logging().createDatabase();
    shop.execute(
        "CREATE TABLE item (id int PRIMARY KEY, price int)",
        "INSERT INTO item VALUES (1, 10)",
        "CREATE FUNCTION taxed(int) RETURNS int IMMUTABLE RETURN $1 * 2");
    try (Client client =
        Client.open(SourceConfig.of("a", shop.url()).withChanges(ChangesConfig.LOG))) {
      client.run(
          "CREATE MATERIALIZED VIEW followed AS SELECT price FROM a.item",
          """
          CREATE MATERIALIZED VIEW v WITH (refresh_interval = '1 hour') AS
          SELECT taxed(x.price) AS x, y.price AS y, taxed(z.id) + z.price AS z FROM a.item x, a.item y, a.item z""");

      shop.execute("UPDATE item SET price = 20");
      client.run("REFRESH MATERIALIZED VIEW followed");
      assertThat(client.rows("TABLE v")).containsExactly("20|10|12");

      client.run("REFRESH MATERIALIZED VIEW v");
      assertThat(client.rows("TABLE v")).containsExactly("40|20|22");
    }
  }

  @Test
  void aViewOrPolicyThatNeedsALeftOutSchemaIsRefused() {
    Database shop = PostgresServer.shared().createDatabase();
    shop.execute(
        "CREATE EXTENSION citext",
        "CREATE EXTENSION intarray",
        "CREATE TABLE person AS SELECT 'Ana'::citext AS name",
        "CREATE FUNCTION is_ana(citext) RETURNS bool STABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1 = ''ana''; END'",
        "CREATE FUNCTION wraps(citext) RETURNS bool STABLE LANGUAGE sql AS 'SELECT public.is_ana($1)'",
        "CREATE FUNCTION plain() RETURNS int STABLE LANGUAGE sql AS 'SELECT 1'",
        "CREATE VIEW anas AS SELECT name FROM person WHERE wraps(name)",
        "CREATE VIEW above AS TABLE anas",
        "CREATE VIEW unaffected AS SELECT plain() FROM person WHERE name = 'ana'",
        "CREATE OPERATOR ### (FUNCTION = is_ana, RIGHTARG = citext)",
        "CREATE VIEW by_operator AS SELECT name FROM person WHERE ### name",
        "CREATE FUNCTION step(bool, citext) RETURNS bool RETURN $1 OR is_ana($2)",
        "CREATE AGGREGATE any_ana(citext) (SFUNC = step, STYPE = bool)",
        "CREATE VIEW by_aggregate AS SELECT any_ana(name) FROM person",
        "CREATE FUNCTION reads() RETURNS bigint STABLE LANGUAGE sql AS 'SELECT count(*) FROM public.anas'",
        "CREATE VIEW by_reading AS SELECT reads()",
        "CREATE FUNCTION parsed(citext) RETURNS bool STABLE RETURN ### $1",
        "CREATE FUNCTION listed(citext) RETURNS bool STABLE LANGUAGE sql AS 'SELECT $1 IN (''ana'')'",
        "CREATE VIEW by_keyword AS SELECT listed(name) FROM person",
        "CREATE TABLE guarded AS TABLE person",
        "ALTER TABLE guarded ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY only_ana ON guarded USING (is_ana(name))");
    try (Client client = Client.open(SourceConfig.of("a", shop.url()))) {
      assertThat(client.rows("TABLE a.unaffected")).containsExactly("1");
      for (String table :
          List.of("anas", "above", "guarded", "by_operator", "by_aggregate", "by_reading")) {
        client.fails("TABLE a." + table, ErrorCode.UNSUPPORTED).hasMessageContaining("is_ana");
      }
      client.fails("TABLE a.by_keyword", ErrorCode.UNSUPPORTED).hasMessageContaining("listed");
      client
          .fails("SELECT parsed(name) FROM a.person", ErrorCode.UNSUPPORTED)
          .hasMessageContaining("is_ana");

      shop.execute("ALTER FUNCTION is_ana SET search_path FROM CURRENT");
      assertThat(client.rows("TABLE a.above")).containsExactly("Ana");
      assertThat(client.rows("SELECT parsed(name) FROM a.person")).containsExactly("t");
    }
  }

  private static Client openClient() {
    return Client.open(Configuration.ofUrls(urls).sources().toArray(SourceConfig[]::new));
  }

  private static Answer answer(String sql) {
    return Answer.of(ENGINES.get(Mode.DEFAULT), sql, RewriteOptions.DEFAULT);
  }
}
