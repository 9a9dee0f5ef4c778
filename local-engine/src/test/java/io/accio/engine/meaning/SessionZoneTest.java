package io.accio.engine.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.Configuration;
import io.accio.config.LocalConfig;
import io.accio.config.SourceConfig;
import io.accio.core.Pushdown;
import io.accio.engine.Accio;
import io.accio.engine.Outcome;
import io.accio.engine.Session;
import io.accio.setting.Settings;
import io.accio.transfer.Cancellation;
import io.accio.types.Zone;
import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds what SET TIME ZONE governs to PostgreSQL's answers. */
class SessionZoneTest {
  private static final Path FOLDER = Path.of("src/test/resources/zones");
  private static final String NEW_YORK = "America/New_York";
  private static final Map<Mode, Accio> ENGINES = new EnumMap<>(Mode.class);

  private static Database source;
  private static Connection judge;

  @BeforeAll
  static void load() throws IOException, SQLException {
    String tables = Files.readString(FOLDER.resolve("tables.ddl"));
    Database reference = PostgresServer.reference().createDatabase();
    reference.execute("SET TIME ZONE 'UTC'", "CREATE SCHEMA a", "SET search_path = a", tables);
    judge = reference.connect();
    source = PostgresServer.shared().createDatabaseInZone("Asia/Tokyo");
    source.execute(tables, "ANALYZE");
    for (Mode mode : List.of(Mode.DEFAULT, Mode.LOCAL)) {
      ENGINES.put(mode, mode.open(Map.of("a", source.url())));
    }
  }

  @AfterAll
  static void close() throws SQLException {
    ENGINES.values().forEach(Accio::close);
    judge.close();
  }

  /** A query that suits only some zones lists them in a comment. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        NEW_YORK,
        "America/Havana",
        "Europe/Paris",
        "GMT",
        "-3.5",
        "UTC+3",
        "AEST-10AEDT,M10.1.0,M4.1.0/3"
      })
  void queriesAgreeWithPostgres(String zone) throws IOException, SQLException {
    setJudge(zone);
    SoftAssertions each = new SoftAssertions();
    for (String sql : queries()) {
      if (!sql.contains("/* in") || sql.contains(" " + zone)) {
        Answer expected = Answer.of(judge, sql);
        assertThat(expected.error()).as(sql).isNull();
        ENGINES.forEach(
            (mode, accio) ->
                each.check(
                    () ->
                        SqlFilesTest.check(
                            sql, expected, answer(session(mode, zone), sql), mode + " " + zone)));
      }
    }
    each.assertAll();
  }

  @Test
  void aRangeOfTimesReachesTheSourceOnTheBareColumn() {
    Session session = session(Mode.DEFAULT, NEW_YORK);
    String sql =
        "SELECT id FROM a.moments WHERE at >= '2024-01-01' AND at < date '2024-07-01'"
            + " AND clock > timestamptz '2024-01-01 12:00+00' - interval '1 day'"
            + " AND day < timestamptz '2024-07-01 02:00+00'";

    Pushdown pushdown = answer(session, sql).plan().pushdowns().get(0);

    assertThat(pushdown.sql())
        .contains(
            "\"at\" >= TIMESTAMPTZ '2024-01-01 05:00:00+00'",
            "\"at\" < TIMESTAMPTZ '2024-07-01 04:00:00+00'",
            "clock > TIMESTAMP '2023-12-31 07:00:00'",
            "day <= DATE '2024-06-30'");
    assertThat(pushdown.setup()).endsWith("SET TimeZone = 'America/New_York'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'CET'",
        "'est'",
        "-7",
        "+5.5",
        "'+02:00'",
        "INTERVAL '-03:30' HOUR TO MINUTE",
        "'abc5def'",
        "\"Asia/Tokyo\""
      })
  void takesTheSpellingsThatPostgresDoes(String zone) throws SQLException {
    String sql =
        "SELECT current_setting('TimeZone'), at, at::timestamp FROM a.moments WHERE id < 7";
    Session session = ENGINES.get(Mode.DEFAULT).session();
    session.execute("SET TIME ZONE " + zone);
    try (Statement statement = judge.createStatement()) {
      statement.execute("SET TIME ZONE " + zone);
    }

    SqlFilesTest.check(sql, Answer.of(judge, sql), answer(session, sql), zone);
    session.execute("SET TIME ZONE LOCAL");
    assertThat(session.settings().get(Settings.TIME_ZONE)).isEqualTo(Zone.UTC);
  }

  @Test
  void parametersAreReadInTheZone() {
    List<Object> values = List.of("2024-03-10 03:00", LocalDateTime.of(2024, 11, 3, 1, 15));
    Session session = session(Mode.DEFAULT, NEW_YORK);

    Answer answer =
        Answer.evenIfBroken(
            () ->
                ((Outcome.Result)
                        session.execute(
                            "SELECT id FROM a.moments WHERE at = ? OR at = ? ORDER BY id",
                            values,
                            new Cancellation()))
                    .result());

    assertThat(answer.rows()).containsExactly(List.of("2"), List.of("4"));
  }

  @Test
  void aNativeQueryRunsInTheZoneAndLeavesItsSessionInUtc(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("a.json"),
        "{'url': '%s', 'nativeQueries': true, 'maxConnections': 1}".formatted(source.url()));
    String sql = "SELECT * FROM native_query('a', 'SELECT at, at::text FROM moments WHERE id = 2')";
    try (Accio accio = Accio.open(folder)) {
      assertThat(answer(session(accio, NEW_YORK), sql).rows().get(0))
          .containsOnly("2024-03-10 03:00:00-04");
      assertThat(answer(accio.session(), sql).rows().get(0)).containsOnly("2024-03-10 07:00:00+00");
    }
  }

  @Test
  void anotherSourcesViewIsRefusedIfTheZoneMayMatter(@TempDir Path folder) throws SQLException {
    List<String> views =
        List.of(
            "CREATE VIEW plain AS SELECT id, seen AS last_seen, CAST(clock AS date) AS day FROM t WHERE seen IS NOT NULL",
            "CREATE VIEW days AS SELECT CAST(last_seen AS date) AS day FROM plain",
            "CREATE VIEW over_days AS SELECT * FROM days",
            "CREATE VIEW due AS SELECT id FROM t WHERE clock < current_date");
    Database maria = MariaDbServer.shared().createDatabase();
    maria.execute(
        "SET time_zone = '+00:00'",
        "CREATE TABLE t (id int, seen timestamp NULL, clock datetime)",
        "INSERT INTO t VALUES (1, '2024-01-01 01:00', '2024-01-01 01:00')");
    maria.execute(views);
    String duck = "jdbc:duckdb:" + folder.resolve("d.duckdb");
    try (Connection file = DriverManager.getConnection(duck);
        Statement statement = file.createStatement()) {
      statement.execute(
          "CREATE TABLE t AS SELECT 1 AS id, timestamptz '2024-01-01 01:00:00+00' AS seen, timestamp '2024-01-01 01:00:00' AS clock; "
              + String.join("; ", views));
    }

    try (Accio accio = Accio.open(Configuration.ofUrls(Map.of("m", maria.url(), "d", duck)))) {
      Session session = session(accio, NEW_YORK);
      for (String name : List.of("m", "d")) {
        assertThat(
                answer(session, "SELECT last_seen, last_seen::date, day FROM " + name + ".plain")
                    .rows())
            .containsExactly(List.of("2023-12-31 20:00:00-05", "2023-12-31", "2024-01-01"));
        for (String view : List.of(name + ".over_days", name + ".due")) {
          assertThat(answer(session, "TABLE " + view).error())
              .contains(view + ", which depends on the time zone");
          assertThat(answer(accio.session(), "TABLE " + view).rows()).hasSize(1);
        }
      }
    }
  }

  @Test
  void storedDefinitionsKeepTheirZone(@TempDir Path folder) throws SQLException {
    String days = "SELECT at::date AS day, count(*) FROM a.moments GROUP BY 1";
    String one = "SELECT id FROM a.moments WHERE at::date = '2023-12-31'";
    try (Accio accio = stored(folder, NEW_YORK)) {
      accio.session().execute("CREATE REPLICA OF a.moments PARTITION BY (at::date)");
      accio
          .session()
          .execute(
              "CREATE TABLE t (k int, fixed timestamptz DEFAULT '2024-01-01', moving timestamptz DEFAULT date '2024-01-01')");
      accio
          .session()
          .execute("CREATE TABLE u (k int, at timestamptz DEFAULT least(now(), '2024-01-01'))");
      accio.session().execute("INSERT INTO u VALUES (1)");
      accio.session().execute("CREATE MATERIALIZED VIEW v AS " + days);
    }
    try (Accio accio = stored(folder, "Asia/Tokyo")) {
      accio.session().execute("REFRESH MATERIALIZED VIEW v");
      accio.session().execute("INSERT INTO t (k) VALUES (1)");
      assertThat(answer(accio.session(), "TABLE t").rows())
          .containsExactly(List.of("1", "2024-01-01 14:00:00+09", "2024-01-01 00:00:00+09"));
      assertThat(answer(accio.session(), "INSERT INTO u VALUES (1)").error())
          .contains("default of at", NEW_YORK);
      setJudge(NEW_YORK);
      SqlFilesTest.check(days, Answer.of(judge, days), answer(accio.session(), "TABLE v"), "v");
      for (String zone : List.of(NEW_YORK, "Asia/Tokyo", "UTC")) {
        Session session = session(accio, zone);
        session.execute("SET max_staleness = 'infinity'");
        setJudge(zone);
        for (String sql : List.of(days, one)) {
          SqlFilesTest.check(sql, Answer.of(judge, sql), answer(session, sql), zone);
        }
        assertThat(
                answer(session, "EXPLAIN " + days).rows().toString().contains("View v stands in"))
            .isEqualTo(zone.equals(NEW_YORK));
      }
    }
  }

  @Test
  void aCopyOfASourcesViewServesOnlyWhereTheZoneCannotMatter(@TempDir Path folder)
      throws SQLException {
    setJudge(NEW_YORK);
    try (Accio accio = stored(folder, NEW_YORK)) {
      Session session = accio.session();
      session.execute("SET max_staleness = 'infinity'");
      for (String view : List.of("late_days", "gaps", "plain")) {
        session.execute("CREATE REPLICA OF a." + view);
        String sql = "SELECT * FROM a." + view;
        Answer answer = answer(session, sql);
        SqlFilesTest.check(sql, Answer.of(judge, sql), answer, view);
        assertThat(answer.plan().pushdowns().isEmpty()).isEqualTo(view.equals("plain"));
      }
      session.execute("CREATE MATERIALIZED VIEW fine AS TABLE a.plain");
      assertThat(answer(session, "CREATE MATERIALIZED VIEW v AS TABLE a.late_days").error())
          .contains("a.late_days, which depends on the time zone");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) OVER (ORDER BY at RANGE interval '1 day' PRECEDING) FROM a.moments",
        "SELECT json_agg(DISTINCT at) FROM a.moments",
        "SELECT to_char(at, 'TZ') FROM a.moments WHERE id = 7"
      })
  void refusesWhatItWouldGetWrong(String sql) {
    assertThat(answer(session(Mode.LOCAL, NEW_YORK), sql).error()).contains("not supported");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Nowhere", "PST", "", "interval ''1 day''"})
  void refusesAZoneThatPostgresRefuses(String zone) {
    String sql = "SET TIME ZONE '" + zone + "'";

    assertThat(answer(ENGINES.get(Mode.LOCAL).session(), sql).sqlState())
        .isEqualTo(Answer.of(judge, sql).sqlState())
        .isEqualTo("22023");
  }

  private static List<String> queries() throws IOException {
    String file = Files.readString(FOLDER.resolve("queries.sql")).replaceAll("(?m)^--.*", "");
    return Stream.of(file.split(";\n", -1))
        .map(String::strip)
        .filter(sql -> !sql.isEmpty())
        .toList();
  }

  private static Accio stored(Path folder, String zone) {
    return Accio.open(
        new Configuration(
            List.of(SourceConfig.of("a", source.url())),
            LocalConfig.DEFAULT.withStorage(folder).withSettings(Map.of("TimeZone", zone))));
  }

  private static void setJudge(String zone) throws SQLException {
    try (Statement statement = judge.createStatement()) {
      statement.execute("SET TIME ZONE '" + zone + "'");
    }
  }

  private static Session session(Mode mode, String zone) {
    Session session = ENGINES.get(mode).session(mode.options);
    session.execute("SET TIME ZONE '" + zone + "'");
    return session;
  }

  private static Session session(Accio accio, String zone) {
    Session session = accio.session();
    session.execute("SET TIME ZONE '" + zone + "'");
    return session;
  }

  private static Answer answer(Session session, String sql) {
    return Answer.of(() -> ((Outcome.Result) session.execute(sql)).result());
  }
}
