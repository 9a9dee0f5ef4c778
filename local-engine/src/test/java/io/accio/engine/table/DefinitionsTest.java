package io.accio.engine.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.config.SourceConfig;
import io.accio.core.PlanColumn;
import io.accio.engine.Outcome;
import io.accio.engine.QueryResult;
import io.accio.engine.Session;
import io.accio.engine.store.Client;
import io.accio.parse.Script;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Views, tables and prepared statements. Most scripts run in PostgreSQL too, which is the judge.
 */
class DefinitionsTest {
  private static final Database POSTGRES = PostgresServer.shared().createDatabase();
  private static final SourceConfig SOURCE = SourceConfig.of("shop", POSTGRES.url());
  private static final Client CLIENT = Client.open(SOURCE);

  @BeforeAll
  static void createTables() {
    POSTGRES.execute(
        "CREATE SCHEMA sales",
        "CREATE TYPE sales.mood AS ENUM ('sad', 'ok')",
        "CREATE TABLE sales.orders (id int PRIMARY KEY, total numeric(8,2), code char(3), mood sales.mood)",
        "INSERT INTO sales.orders VALUES (1, 10.5, 'a', 'ok'), (2, 0.25, 'bb', 'sad'), (3, NULL, NULL, NULL)",
        "CREATE TABLE sales.visit (at timestamp(0), zoned timestamptz(1), t time(2), exact timestamp)",
        "CREATE SCHEMA judged");
  }

  @AfterAll
  static void close() {
    CLIENT.close();
  }

  static List<String> scripts() throws IOException {
    return Splitter.on("\n\n")
        .splitToList(Resources.toString(Resources.getResource("definitions.sql"), UTF_8));
  }

  /** Each statement gives PostgreSQL's rows, count or SQLSTATE. */
  @ParameterizedTest
  @MethodSource("scripts")
  void runsAsInPostgres(String script) throws SQLException {
    try (Connection judge = POSTGRES.connect();
        Statement statement = judge.createStatement();
        Session session = CLIENT.accio().session()) {
      statement.execute("SET search_path = judged, sales");
      session.execute("SET search_path = public, \"shop.sales\"");
      for (Script.Step step : Script.of(script).all()) {
        assertThat(outcome(session, step.text()))
            .as(step.text())
            .isEqualTo(outcome(statement, step.text().replace("public.", "judged.")));
      }
    }
  }

  @Test
  void aFilterOnAViewReachesItsSource() {
    CLIENT.run("CREATE VIEW doubled AS SELECT id, total * 2 AS twice FROM shop.sales.orders");

    try (QueryResult result = CLIENT.result("SELECT twice FROM doubled WHERE id = 2")) {
      assertThat(Client.lines(result)).containsExactly("0.50");
      assertThat(result.plan().pushdowns()).singleElement().asString().contains("WHERE");
    }
  }

  @Test
  void aViewKeepsTheTablesAndColumnsThatItWasMadeWith() {
    POSTGRES.execute("CREATE TABLE sales.item AS SELECT 1 AS a, 2 AS b");
    Client session = CLIENT.other();
    session.run(
        "SET search_path = shop, \"shop.sales\"",
        "CREATE VIEW items AS SELECT *, 3 AS c FROM item");
    POSTGRES.execute(
        "CREATE TABLE item AS SELECT 8 AS a, 9 AS b", "ALTER TABLE sales.item ADD extra int");

    assertThat(session.rows("TABLE item")).containsExactly("8|9");
    assertThat(session.rows("TABLE items")).containsExactly("1|2|3");
    POSTGRES.execute("ALTER TABLE sales.item DROP a");
    session
        .fails("TABLE items", ErrorCode.UNKNOWN_COLUMN)
        .hasMessageContaining("In the view items");
  }

  @Test
  void aViewKeepsItsTimeZone() {
    CLIENT
        .other()
        .run(
            "SET TIME ZONE 'Asia/Tokyo'",
            "CREATE VIEW days AS SELECT (timestamptz '2024-01-01 23:00+00' + id * interval '1 s')::date FROM shop.sales.orders");

    assertThat(CLIENT.rows("TABLE days")).containsOnly("2024-01-02");
  }

  @Test
  void whatCannotBeKeptRightIsRefusedByName() {
    Client session = CLIENT.other();
    session.run(
        "CREATE TABLE base (k int)",
        "CREATE VIEW above AS TABLE base",
        "CREATE MATERIALIZED VIEW stored AS TABLE above",
        "CREATE VIEW first AS SELECT 1 AS k",
        "CREATE VIEW second AS TABLE first",
        "CREATE VIEW chance AS SELECT random()");

    session
        .fails("CREATE OR REPLACE VIEW above AS SELECT 1 AS k", ErrorCode.DEPENDED_ON)
        .hasMessageContaining("stored");
    session.fails("CREATE OR REPLACE VIEW first AS TABLE second", ErrorCode.INVALID_DEFINITION);
    session
        .fails("CREATE MATERIALIZED VIEW other AS TABLE chance", ErrorCode.UNSUPPORTED)
        .hasMessageContaining("random");
    session.fails("CREATE VIEW other AS SELECT current_setting('strategy')", ErrorCode.UNSUPPORTED);
    session.fails("INSERT INTO above VALUES (1)", ErrorCode.WRONG_KIND);
    session
        .fails("ALTER TABLE base RENAME k TO j", ErrorCode.UNSUPPORTED)
        .hasMessageContaining("RENAME COLUMN");
    session
        .fails("CREATE TEMP TABLE x (k int) ON COMMIT DROP", ErrorCode.UNSUPPORTED)
        .hasMessageContaining("ON COMMIT DROP");
    session.run("CREATE TEMP TABLE base (k int)");
    session
        .fails("CREATE MATERIALIZED VIEW other AS TABLE base", ErrorCode.UNSUPPORTED)
        .hasMessageContaining("temporary");
    session
        .fails("CREATE VIEW other AS TABLE base", ErrorCode.UNSUPPORTED)
        .hasMessageContaining("temporary");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NOTIFY a",
        "REINDEX TABLE t",
        "LOCK t",
        "LISTEN a",
        "DECLARE c SCROLL CURSOR FOR SELECT 1",
        "FETCH PRIOR FROM c",
        "COMMENT ON TABLE t IS 'a'",
        "CHECKPOINT"
      })
  void anotherStatementIsRefusedByName(String sql) {
    CLIENT.fails(sql, ErrorCode.UNSUPPORTED).hasMessageContaining(sql.replaceFirst(" .*", ""));
  }

  @Test
  void aTemporaryTableIsOneSessionsOwn() {
    Client session = CLIENT.other();
    session.run("CREATE TEMP TABLE mine AS SELECT 1 AS k");

    assertThat(session.rows("SHOW TABLES FROM public")).contains("|pg_temp|mine|local table");
    assertThat(session.rows("DESCRIBE mine")).containsExactly("k|integer||");
    CLIENT.fails("TABLE mine", ErrorCode.UNKNOWN_TABLE);
    session.session().close();
    session.fails("TABLE pg_temp.mine", ErrorCode.UNKNOWN_TABLE);
  }

  @Test
  void definitionsSurviveARestartInAFormatOfTheirOwn(@TempDir Path folder) throws IOException {
    Path format = LocalConfig.storeFolder(folder).resolve("format");
    try (Client first = Client.open(folder, SOURCE)) {
      first.run("CREATE TABLE t (k int PRIMARY KEY)", "CREATE TEMP TABLE gone AS SELECT 1");
      assertThat(format).hasContent("1");
      first.run(
          "CREATE VIEW v AS SELECT t.k, total FROM t JOIN shop.sales.orders ON id = t.k",
          "CREATE MATERIALIZED VIEW m AS SELECT sum(total) AS s, (SELECT count(t.k) FROM t) AS n FROM v",
          "CREATE MATERIALIZED VIEW top AS SELECT m.n FROM m",
          "CREATE TABLE copied AS TABLE shop.sales.orders",
          "ALTER TABLE t RENAME TO u",
          "ALTER VIEW v RENAME TO t",
          "ALTER MATERIALIZED VIEW m RENAME TO v",
          "ALTER TABLE copied RENAME TO m",
          "INSERT INTO u VALUES (1)");
      assertThat(first.rows("TABLE v")).containsExactly("10.50|1");
      assertThat(format).hasContent("2");
    }
    try (Client second = Client.open(folder, SOURCE)) {
      second.run("INSERT INTO u VALUES (2)", "INSERT INTO m VALUES (4, 1.005, 'x', 'sad')");
      assertThat(second.rows("SELECT * FROM v, top")).containsExactly("10.75|2|2");
      assertThat(second.rows("TABLE t ORDER BY k")).containsExactly("1|10.50", "2|0.25");
      assertThat(second.rows("SELECT total, code FROM m WHERE mood < 'ok' ORDER BY id"))
          .containsExactly("0.25|bb ", "1.01|x  ");
      second.fails("TABLE gone", ErrorCode.UNKNOWN_TABLE);
      second.run("DROP TABLE u CASCADE");
      assertThat(second.rows("SHOW TABLES FROM public")).containsExactly("||m|local table");
    }
  }

  private static String outcome(Session session, String sql) {
    try {
      Outcome outcome = session.execute(sql);
      if (outcome instanceof Outcome.Done done) {
        return done.rows().orElse(0) + " changed";
      }
      try (QueryResult result = ((Outcome.Result) outcome).result()) {
        return result.columns().stream().map(PlanColumn::name).toList()
            + " "
            + Client.lines(result);
      }
    } catch (AccioException e) {
      return e.sqlState();
    }
  }

  private static String outcome(Statement statement, String sql) {
    try {
      if (!statement.execute(sql)) {
        // A materialized view does not count its first rows.
        return (sql.contains("MATERIALIZED") ? 0 : statement.getUpdateCount()) + " changed";
      }
      try (ResultSet result = statement.getResultSet()) {
        List<String> names = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          names.add(result.getMetaData().getColumnLabel(i));
        }
        return names
            + " "
            + Database.rowsOf(result).stream().map(row -> String.join("|", row)).toList();
      }
    } catch (SQLException e) {
      return e.getSQLState();
    }
  }
}
