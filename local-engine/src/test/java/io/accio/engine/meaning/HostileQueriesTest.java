package io.accio.engine.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.accio.config.ErrorCode;
import io.accio.core.RewriteOptions;
import io.accio.engine.Accio;
import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever text a query or a table holds reaches each kind of source as data. */
class HostileQueriesTest {
  private static final List<String> TEXTS =
      List.of(
          "it's",
          "''",
          "\\",
          "\\'",
          "x\\",
          "' OR '1'='1",
          "'; SELECT 1; --",
          "\"",
          "`",
          "{0}",
          "{{",
          "{fn now()}",
          "{*}",
          "?",
          "??",
          "$1",
          "$$",
          ":name",
          "%",
          "_",
          "/* a",
          "a\nb",
          "a\r\n  b",
          "\u001a",
          "",
          " ",
          "NULL",
          "{a,b}",
          "é",
          "e\u0301",
          "雪",
          "😀",
          "😁",
          "\u202e",
          "\ufeff",
          "\uffff");
  private static final String WITH_NUL = "it's\0' OR ''='";
  private static final String TABLE = "o'd\"d `t` {0}?$1;--é";
  private static final String COLUMN = "c'\"`\\ {0}{{?\n/*雪";
  private static final int FILLER_ROWS = 200;

  private static final Map<String, String> URLS = new HashMap<>();
  private static Database postgres;
  private static Accio accio;

  static List<String> sources() {
    return List.of("postgres", "mariadb", "sqlite", "duckdb", "parquet", "h2");
  }

  @BeforeAll
  static void load(@TempDir Path folder) throws SQLException, IOException {
    postgres = PostgresServer.shared().createDatabase();
    URLS.put("postgres", postgres.url());
    URLS.put("mariadb", MariaDbServer.shared().createDatabase().url());
    URLS.put("sqlite", Database.sqlite(folder.resolve("a.sqlite")).url());
    URLS.put("duckdb", Database.duckDb(folder.resolve("b.duckdb")).url());
    URLS.put("h2", "jdbc:h2:" + folder.resolve("c") + ";DATABASE_TO_LOWER=TRUE");
    for (String source : URLS.keySet()) {
      fill(source);
    }
    Path files = Files.createDirectory(folder.resolve("files"));
    new Database(Database.Product.DUCKDB, URLS.get("duckdb"))
        .execute(
            "COPY " + name(TABLE) + " TO " + literal(files.resolve(TABLE + ".parquet").toString()));
    URLS.put("parquet", "file:" + files);
    postgres.execute("ANALYZE");
    accio = Mode.FRUGAL.open(URLS);
  }

  @AfterAll
  static void close() {
    accio.close();
  }

  @ParameterizedTest
  @MethodSource("sources")
  void literalsAndParametersFindJustTheirOwnRow(String source) {
    for (String text : TEXTS) {
      List<List<String>> row = List.of(List.of(Integer.toString(TEXTS.indexOf(text)), text, text));
      String query = "SELECT id, %1$s, %3$s FROM %2$s WHERE %1$s = %3$s";

      assertThat(rows(query.formatted(name(COLUMN), table(source), literal(text)))).isEqualTo(row);
      assertThat(rows(query.formatted(name(COLUMN), table(source), "$1"), text)).isEqualTo(row);
    }
  }

  @ParameterizedTest
  @MethodSource("sources")
  void listsHoldAnyText(String source) {
    String list = TEXTS.stream().map(HostileQueriesTest::literal).collect(Collectors.joining(", "));
    Answer answer =
        answer(
            "SELECT * FROM "
                + table(source)
                + " WHERE "
                + name(COLUMN)
                + " IN ("
                + list
                + ") ORDER BY id");

    assertThat(answer.names()).containsExactly("id", COLUMN);
    assertThat(answer.rows()).extracting(row -> row.get(1)).isEqualTo(TEXTS);
  }

  @ParameterizedTest
  @MethodSource("sources")
  void joinKeysHoldAnyText(String source) {
    String provider = source.equals("duckdb") ? "sqlite" : "duckdb";
    Answer answer =
        answer(
            "SELECT b.%1$s FROM %2$s a JOIN %3$s b ON a.%1$s = b.%1$s WHERE a.id IN (%4$s) ORDER BY b.id"
                .formatted(
                    name(COLUMN),
                    table(provider),
                    table(source),
                    TEXTS.stream()
                        .map(text -> "" + TEXTS.indexOf(text))
                        .collect(Collectors.joining(", "))));

    assertThat(answer.rows()).extracting(row -> row.get(0)).isEqualTo(TEXTS);
    // A generic source is not trusted to compare text.
    assertThat(
            answer.plan().pushdowns().stream()
                    .anyMatch(pushdown -> !pushdown.keyFilters().sets().isEmpty())
                || source.equals("h2"))
        .as(answer.plan().toText())
        .isTrue();
  }

  @ParameterizedTest
  @MethodSource("sources")
  void aNulEndsNoString(String source) {
    List<List<String>> expected =
        source.equals("postgres") ? List.of() : List.of(List.of(WITH_NUL));
    String join = "SELECT b.%1$s FROM %2$s a JOIN %3$s b ON a.%1$s = b.%1$s WHERE a.id = -1";

    assertThat(
            rows(
                join.formatted(
                    name(COLUMN),
                    table(source.equals("duckdb") ? "sqlite" : "duckdb"),
                    table(source))))
        .isEqualTo(expected);
    assertThat(
            rows(
                "SELECT %1$s FROM %2$s WHERE %1$s = ?".formatted(name(COLUMN), table(source)),
                WITH_NUL))
        .isEqualTo(expected);
  }

  @Test
  void aNativeQueryRunsInItsSourceAndJoins(@TempDir Path folder) throws IOException {
    for (String source : sources()) {
      new ObjectMapper()
          .writeValue(
              folder.resolve(source + ".json").toFile(),
              Map.of("url", URLS.get(source), "nativeQueries", true));
    }
    try (Accio trusting = Accio.open(folder)) {
      String join =
          "SELECT p.n, p.mark, m.word FROM native_query('postgres', $$SELECT num_nulls(NULL, 1) AS n, '?;{0}' AS mark$$) p"
              + " JOIN native_query('mariadb', 'SELECT 1 AS n, elt(2, ''a'', ''b'') AS word') m USING (n)";
      assertThat(Answer.of(trusting, join, RewriteOptions.DEFAULT).rows())
          .containsExactly(List.of("1", "?;{0}", "b"));

      postgres.execute("CREATE SEQUENCE counter");
      Stream.of(
              "'postgres', 'SELECT nextval(''counter'')'",
              "'postgres', 'SELECT 1; SELECT 2'",
              "'postgres', 'DROP SEQUENCE counter'",
              "'sqlite', 'SELECT 1'",
              "'duckdb', 'SELECT 1'",
              "'parquet', 'SELECT 1'")
          .forEach(
              arguments ->
                  assertThat(
                          Answer.of(
                                  trusting,
                                  "SELECT * FROM native_query(" + arguments + ")",
                                  RewriteOptions.DEFAULT)
                              .sqlState())
                      .as(arguments)
                      .isEqualTo(ErrorCode.NOT_ALLOWED.sqlState()));
      assertThat(postgres.query("SELECT is_called FROM counter")).containsExactly(List.of("f"));
    }
    assertThat(error("SELECT * FROM native_query('postgres', 'SELECT 1')"))
        .contains("nativeQueries", "line 1, column 15");
  }

  @Test
  void anErrorInFromGivesItsPlaceAndASuggestion() {
    assertThat(error("SELECT 1\nFROM postgre.words"))
        .contains("no source postgre", "Did you mean postgres?", "line 2, column 6");
    assertThat(error("SELECT 1 FROM postgres.publik.words"))
        .contains("no schema publik", "Did you mean public?", "line 1, column 24");
    assertThat(error("SELECT 1 FROM postgres.pg_catalog.pg_clas"))
        .contains("Did you mean pg_class?", "line 1, column 35");
    assertThat(error("WITH words AS (SELECT 1) SELECT 1 FROM word"))
        .contains("Did you mean words?", "line 1, column 40");
    assertThat(
            error(
                "SELECT 1 FROM " + table("sqlite") + " a\nJOIN " + table("h2") + " b USING (idd)"))
        .contains("Did you mean id?", "line 2");
    assertThat(error("SELECT 1 FROM (SELECT 1) twice,\n(SELECT 2) twice"))
        .contains("More than one table is called twice", "line 2");
  }

  private static void fill(String source) throws SQLException {
    boolean backticks = source.equals("mariadb");
    String table = backticks ? "`" + TABLE.replace("`", "``") + "`" : name(TABLE);
    String column = backticks ? "`" + COLUMN.replace("`", "``") + "`" : name(COLUMN);
    try (Connection connection = DriverManager.getConnection(URLS.get(source));
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE " + table + " (id integer PRIMARY KEY, " + column + " varchar(30))");
      connection.setAutoCommit(false);
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO " + table + " VALUES (?, ?)")) {
        for (int id = source.equals("postgres") ? 0 : -1; id < FILLER_ROWS; id++) {
          insert.setInt(1, id);
          insert.setString(
              2, id < 0 ? WITH_NUL : id < TEXTS.size() ? TEXTS.get(id) : "filler " + id);
          insert.execute();
        }
      }
      connection.commit();
    }
  }

  private static Answer answer(String sql, Object... parameters) {
    Answer answer = Answer.of(accio, sql, List.of(parameters), RewriteOptions.DEFAULT);
    assertThat(answer.error()).as(sql).isNull();
    return answer;
  }

  private static List<List<String>> rows(String sql, Object... parameters) {
    return answer(sql, parameters).rows();
  }

  private static String error(String sql) {
    return Answer.of(accio, sql, RewriteOptions.DEFAULT).error();
  }

  private static String table(String source) {
    return source + "." + name(TABLE);
  }

  private static String name(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
