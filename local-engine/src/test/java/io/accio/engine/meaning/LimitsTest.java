package io.accio.engine.meaning;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.ErrorCode;
import io.accio.core.RewriteOptions;
import io.accio.engine.Accio;
import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Large queries work, and larger ones are refused. Exponential work would never end at these sizes.
 */
class LimitsTest {
  private static Accio accio;

  static List<String> sources() {
    return List.of("postgres", "mariadb", "sqlite", "duckdb");
  }

  @BeforeAll
  static void load(@TempDir Path folder) {
    Map<String, String> urls = new HashMap<>();
    for (Database database :
        List.of(
            PostgresServer.shared().createDatabase(),
            MariaDbServer.shared().createDatabase(),
            Database.sqlite(folder.resolve("a.sqlite")),
            Database.duckDb(folder.resolve("b.duckdb")))) {
      database.execute(
          "CREATE TABLE t (id integer PRIMARY KEY, word text)",
          "INSERT INTO t VALUES (1, 'w1'), (2, 'W2'), (3, NULL)");
      urls.put(sources().get(urls.size()), database.url());
    }
    accio = Mode.DEFAULT.open(urls);
  }

  @AfterAll
  static void close() {
    accio.close();
  }

  @ParameterizedTest
  @MethodSource("sources")
  void longListsWork(String source) {
    String start = "SELECT id FROM " + source + ".t WHERE ";

    assertThat(column(start + "id IN (" + list(100_000, ", ", i -> "" + (i + 3)) + ")"))
        .containsExactly("3");
    assertThat(column(start + "word IN (" + list(100_000, ", ", i -> "'w" + i + "'") + ")"))
        .containsExactly("1");
    assertThat(column(start + list(1000, " OR ", i -> "(id = " + i + " AND word = 'w" + i + "')")))
        .containsExactly("1");
  }

  @ParameterizedTest
  @MethodSource("sources")
  void sixtyTablesJoinInOneSource(String source) {
    assertThat(column(chainOfJoins(i -> source))).containsExactly("3");
  }

  @Test
  void sixtyTablesJoinAcrossSources() {
    assertThat(column(chainOfJoins(i -> sources().get(i / 2 % sources().size()))))
        .containsExactly("3");
  }

  /** Each form gives 1 for 1. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "(%s)",
        "abs(%s)",
        "coalesce(%s, 0)",
        "greatest(%s, 0)",
        "CASE WHEN id > 0 THEN %s END"
      })
  void expressionsNestDeeply(String form) {
    givesOneEverywhere(nested(form, "id", 200));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nullif(%s, 0)",
        "CASE %s WHEN 0 THEN 0 WHEN 1 THEN 1 END",
        "(%s BETWEEN 0 AND 2)::int",
        "(1 BETWEEN SYMMETRIC %s AND 0)::int",
        "(%s IN (id, id + 1))::int",
        "(%s::float8 * 1)::int"
      })
  void whatUsesAValueTwiceDoesNotDouble(String form) {
    givesOneEverywhere(nested(form, "id", 50));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM (%s) q",
        "SELECT max(id) AS id FROM (%s) q",
        "SELECT id FROM (%s) q ORDER BY id LIMIT 5",
        "SELECT (id + id) / 2 AS id FROM (%s) q",
      })
  void queriesNestDeeply(String form) {
    for (String source : sources()) {
      assertThat(column(nested(form, "SELECT id FROM " + source + ".t WHERE id = 1", 200)))
          .as(source)
          .containsExactly("1");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(SELECT a.id FROM %1$s a JOIN %1$s b ON a.id = b.id)",
        "NOT MATERIALIZED (SELECT id FROM %1$s UNION SELECT id FROM %1$s)",
        "(SELECT CASE WHEN id > 0 THEN id ELSE -id END AS id FROM %1$s WHERE id > 0)"
      })
  void withQueriesChain(String form) {
    for (String source : sources()) {
      String steps = list(40, ", ", i -> "w" + (i + 1) + " AS " + form.formatted("w" + i));
      assertThat(
              column(
                  "WITH w0 AS (SELECT id FROM "
                      + source
                      + ".t), "
                      + steps
                      + " SELECT id FROM w40 WHERE id = 1"))
          .as(source)
          .containsExactly("1");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"IN", "NOT IN", "="})
  void conditionsNestSubqueries(String operator) {
    for (String source : sources()) {
      String start = "SELECT id FROM " + source + ".t WHERE id ";
      String sql = nested(start + "< 3 AND id " + operator + " (%s)", start + "= 1", 20);
      assertThat(column(sql)).as(source).containsExactly("1");
    }
  }

  @Test
  void whatIsTooLargeIsRefused() {
    String doubling =
        list(
            60,
            ", ",
            i -> "w%d AS (SELECT * FROM w%d UNION ALL SELECT * FROM w%2$d)".formatted(i + 1, i));
    for (String sql :
        List.of(
            "SELECT '" + "x".repeat(4 << 20) + "'",
            "SELECT '" + "雪".repeat(2 << 20) + "'",
            "SELECT " + nested("(%s)", "1", 201),
            "SELECT " + "(".repeat(1_000_000),
            "SELECT " + "NOT ".repeat(100_000) + "true",
            "SELECT 1" + " + 1".repeat(100_000),
            nested("SELECT * FROM (%s) q", "SELECT 1", 201),
            "SELECT " + nested("((%s, 1) < (true, 2))", "true", 60),
            "SELECT EXISTS (WITH w0 AS (SELECT id), "
                + doubling
                + " SELECT * FROM w60) FROM sqlite.t")) {
      assertThat(Answer.of(accio, sql, RewriteOptions.DEFAULT).sqlState())
          .as(sql.substring(0, 40))
          .isEqualTo(ErrorCode.TOO_LARGE.sqlState());
    }
  }

  private static void givesOneEverywhere(String expression) {
    for (String source : sources()) {
      assertThat(column("SELECT " + expression + " FROM " + source + ".t WHERE id = 1"))
          .as(source)
          .containsExactly("1");
    }
  }

  private static String chainOfJoins(IntFunction<String> source) {
    return "SELECT count(*) FROM "
        + source.apply(0)
        + ".t t0 "
        + list(
            59,
            " ",
            i -> "JOIN %s.t t%d ON t%2$d.id = t%d.id".formatted(source.apply(i + 1), i + 1, i));
  }

  private static String nested(String form, String innermost, int levels) {
    int hole = form.indexOf("%s");
    return form.substring(0, hole).repeat(levels)
        + innermost
        + form.substring(hole + 2).repeat(levels);
  }

  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
  }

  private static List<String> column(String sql) {
    Answer answer = Answer.of(accio, sql, RewriteOptions.DEFAULT);
    assertThat(answer.error()).isNull();
    return answer.rows().stream().map(row -> row.get(0)).toList();
  }
}
