package io.accio.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.accio.config.Configuration;
import io.accio.engine.Outcome;
import io.accio.engine.QueryResult;
import io.accio.engine.Session;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** {@code pg_stat_activity}, {@code accio.queries}, and the functions that stop sessions. */
@Timeout(60)
class ActivityTest {
  private static TestServer server;

  @BeforeAll
  static void start() {
    Database source = PostgresServer.reference().createDatabase();
    source.execute(
        "CREATE TABLE t AS SELECT i AS id, md5(i::text) AS note FROM generate_series(1, 5000) i",
        "CREATE VIEW slow AS SELECT pg_sleep(100)::text AS nothing");
    server = TestServer.start(Configuration.ofUrls(Map.of("a", source.url(), "b", source.url())));
    server.database().execute("CREATE USER ana PASSWORD 'anas-secret'");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void listsASessionWithItsStateAndLastStatement() throws SQLException {
    try (Connection watched = server.connect("ApplicationName=report")) {
      String row =
          "SELECT datname, usename, application_name, client_addr, state, query,"
              + " xact_start IS NOT NULL, query_start BETWEEN backend_start AND state_change"
              + " FROM pg_stat_activity WHERE pid = "
              + pid(watched);
      assertThat(rows(watched, "SELECT pg_backend_pid()")).containsExactly("" + pid(watched));
      awaitRow(row, "accio|accio|report|127.0.0.1|idle|SELECT pg_backend_pid()|f|t");
      watched.setAutoCommit(false);
      rows(watched, "SELECT 1");
      awaitRow(row, "accio|accio|report|127.0.0.1|idle in transaction|SELECT 1|t|t");
      assertThat(failure(watched, "SELECT nope")).isEqualTo("42703");
      awaitRow(row, "accio|accio|report|127.0.0.1|idle in transaction (aborted)|SELECT nope|t|t");
    }
    awaitRow("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'report'", "0");
  }

  @Test
  void recordsRowsBytesAndFailures() throws SQLException {
    try (Connection client = server.connect()) {
      rows(client, "SELECT x.note, y.note FROM a.t x JOIN b.t y USING (id)");
      rows(client, "CREATE TEMPORARY TABLE kept AS SELECT * FROM a.t WHERE id <= 4000");
      failure(client, "SELECT 1 / (id - 4900) FROM b.t");
      failure(client, "SELEC 'a secret'");
      failure(client, "SELECT NOT pg_reload_conf()");
      assertThat(
              rows(
                  client,
                  "SELECT state, sqlstate, CASE state WHEN 'done' THEN rows END,"
                      + " (bytes_by_source ->> 'a')::int > 100000,"
                      + " CASE state WHEN 'done' THEN bytes > 300000 END, duration > '0 s',"
                      + " left(query, 8) FROM accio.queries"
                      + " WHERE pid = pg_backend_pid() AND query NOT LIKE 'SET %' ORDER BY id"))
          .containsExactly(
              "done|null|5000|t|t|t|SELECT x",
              "done|null|4000|t|f|t|CREATE T",
              "failed|22012|null|null|null|t|SELECT 1",
              "failed|42601|null|null|null|t|",
              "failed|0A000|null|null|null|t|SELECT N",
              "running|null|null|null|null|t|SELECT s");
    }
  }

  @Test
  void keepsOnlyTheLatestStatementsAndTheStartOfEach() {
    try (Session session = server.accio().session()) {
      for (int i = 0; i < 1100; i++) {
        session.execute("RESET strategy -- " + "x".repeat(5000));
      }
    }
    awaitRow(
        "SELECT count(*), max(length(query)) FROM accio.queries WHERE state <> 'running'",
        "1000|4096");
  }

  @Test
  void showsNoPassword() {
    server.database().execute("ALTER USER ana PASSWORD 'anas-secret'");
    assertThat(server.database().query("SELECT query FROM accio.queries").toString())
        .contains("ALTER USER ana PASSWORD '***'")
        .doesNotContain("anas-secret");
  }

  @Test
  void cancelsJustTheRowsThatPass() throws SQLException {
    try (Connection first = server.connect();
        Connection second = server.connect();
        Connection admin = server.connect()) {
      int ended = pid(second);
      List<CompletableFuture<String>> slow = List.of(startSlow(first), startSlow(second));
      String both = " FROM pg_stat_activity WHERE query LIKE '%a.slow' ORDER BY pid";
      assertThat(
              rows(
                  admin,
                  "SELECT pg_cancel_backend(pid) AS done, pid, client_addr" + both + " LIMIT 1"))
          .containsExactly("t|" + pid(first) + "|127.0.0.1");
      assertThat(slow.get(0).join()).isEqualTo("57014");
      assertThat(rows(first, "SELECT 1")).containsExactly("1");
      assertThat(rows(admin, "SELECT state" + both)).containsExactly("active");

      assertThat(rows(admin, "SELECT pg_catalog.pg_terminate_backend(pid), *" + both)).hasSize(1);
      assertThat(slow.get(1).join()).isEqualTo("57P01");
      assertThat(rows(admin, "SELECT pg_cancel_backend(0), pg_cancel_backend(NULL)"))
          .containsExactly("f|null");
      awaitRow(
          "SELECT state FROM accio.queries WHERE query LIKE '%a.slow' AND pid = " + ended,
          "cancelled");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "EXPLAIN SELECT %s",
        "EXPLAIN ANALYZE SELECT %s",
        "SELECT 1 WHERE %s",
        "SELECT NOT %s",
        "SELECT * FROM (SELECT %s) t",
        "SELECT %s FROM a.t ORDER BY 1 LIMIT 1",
        "SELECT %s AS done FROM a.t ORDER BY done",
        "SELECT DISTINCT %s",
        "SELECT id FROM a.t WHERE %s",
        "CREATE VIEW v AS SELECT %s",
        "CREATE MATERIALIZED VIEW v AS SELECT %s FROM a.t",
        "CREATE TABLE v AS SELECT %s",
        "CREATE VIEW v AS SELECT pg_backend_pid()"
      })
  void refusesACallThatItCouldNotMakeExactlyOnce(String sql) throws SQLException {
    try (Connection target = server.connect();
        Connection admin = server.connect()) {
      assertThat(failure(admin, sql.formatted("pg_terminate_backend(" + pid(target) + ")")))
          .isEqualTo("0A000");
      assertThat(rows(target, "SELECT 1")).containsExactly("1");
    }
  }

  @Test
  void makesNoCallForADescriptionOrAQueryThatFails() throws SQLException {
    try (Connection target = server.connect();
        Connection admin = server.connect();
        PreparedStatement end = admin.prepareStatement("SELECT pg_terminate_backend(?)")) {
      int pid = pid(target);
      end.setInt(1, pid);
      assertThat(end.getMetaData().getColumnTypeName(1)).isEqualTo("bool");
      assertThat(end.getMetaData().getColumnCount()).isEqualTo(1);
      String call = "SELECT pg_terminate_backend(" + pid(target) + ")";
      assertThat(failure(admin, call + ", 1 / (id - 4900) FROM a.t")).isEqualTo("22012");
      assertThat(rows(admin, call + " WHERE false")).isEmpty();
      assertThat(rows(target, "SELECT 1")).containsExactly("1");

      end.executeQuery().close();
      awaitRow("SELECT count(*) FROM pg_stat_activity WHERE pid = " + pid, "0");
    }
  }

  @Test
  void aUserSeesAndStopsOnlyTheirOwnSessions() throws SQLException {
    Database asAna = server.database().as("ana", "anas-secret");
    try (Connection admin = server.connect();
        Connection ana = asAna.connect();
        Connection other = asAna.connect()) {
      assertThat(rows(ana, "SELECT DISTINCT usename FROM pg_stat_activity")).containsExactly("ana");
      assertThat(rows(ana, "SELECT DISTINCT usename FROM accio.queries")).containsExactly("ana");
      assertThat(failure(ana, "SELECT pg_cancel_backend(" + pid(admin) + ")")).isEqualTo("42501");
      assertThat(failure(ana, "SELECT pg_terminate_backend(" + pid(admin) + ")"))
          .isEqualTo("42501");
      assertThat(failure(ana, "SELECT pg_reload_conf()")).isEqualTo("42501");
      assertThat(rows(ana, "SELECT pg_terminate_backend(" + pid(other) + ")")).containsExactly("t");
      assertThat(rows(admin, "SELECT DISTINCT usename FROM pg_stat_activity")).contains("ana");
    }
  }

  @Test
  void anEmbeddedSessionIsListedWhileItHasAResultOpen() {
    Session session = server.accio().session();
    String own = " FROM pg_stat_activity WHERE pid = " + session.activity().id();
    try (QueryResult result = ((Outcome.Result) session.execute("TABLE a.t")).result()) {
      awaitRow("SELECT state, pg_cancel_backend(pid)" + own, "active|t");
      assertThatThrownBy(result.rows()::next).hasMessageContaining("cancelled");
    }
    awaitRow("SELECT count(*)" + own, "0");
  }

  private static CompletableFuture<String> startSlow(Connection client) throws SQLException {
    CompletableFuture<String> state =
        CompletableFuture.supplyAsync(
            () -> failure(client, "TABLE a.slow"), task -> new Thread(task).start());
    awaitRow(
        "SELECT state FROM accio.queries WHERE query = 'TABLE a.slow' AND pid = " + pid(client),
        "running");
    return state;
  }

  private static void awaitRow(String sql, String row) {
    await()
        .pollDelay(Duration.ZERO)
        .untilAsserted(
            () -> {
              try (Connection admin = server.connect()) {
                assertThat(rows(admin, sql)).containsExactly(row);
              }
            });
  }

  private static int pid(Connection client) throws SQLException {
    return client.unwrap(PGConnection.class).getBackendPID();
  }

  private static String failure(Connection client, String sql) {
    try {
      return "gave " + rows(client, sql);
    } catch (SQLException e) {
      return e.getSQLState();
    }
  }

  private static List<String> rows(Connection client, String sql) throws SQLException {
    try (Statement statement = client.createStatement()) {
      return statement.execute(sql)
          ? Database.rowsOf(statement.getResultSet()).stream()
              .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|")))
              .toList()
          : List.of();
    }
  }
}
