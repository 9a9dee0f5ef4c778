package io.accio.engine.meaning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.io.Resources;
import io.accio.core.RewriteOptions;
import io.accio.engine.Accio;
import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * SQLite's sqllogictest files, with PostgreSQL as the judge. Every source has every table, and each
 * mention of one reads it from a source chosen at random. {@code -Dsqllogictest.percent=100} runs
 * all the queries rather than a sample.
 */
class SqlLogicTest {
  private static final int PERCENT = Integer.getInteger("sqllogictest.percent", 2);
  private static final Pattern TABLE = Pattern.compile("\\bt\\d+\\b(?!\\.)");
  private static final Pattern ORDER = Pattern.compile("ORDER BY ([\\d, ]+)$");

  @ParameterizedTest
  @ValueSource(strings = {"select1", "select2", "select3", "select4", "select5"})
  void agreesWithPostgres(String file, @TempDir Path folder) throws IOException, SQLException {
    String script = Resources.toString(Resources.getResource("test/" + file + ".test"), UTF_8);
    Database reference = PostgresServer.shared().createDatabase();
    Map<String, String> urls =
        new TreeMap<>(
            Map.of(
                "postgres", reference.url(),
                "mariadb", MariaDbServer.shared().createDatabase().url(),
                "sqlite", Database.sqlite(folder.resolve("tables.sqlite")).url(),
                "duckdb", Database.duckDb(folder.resolve("tables.duckdb")).url(),
                "h2", "jdbc:h2:" + folder.resolve("tables") + ";DATABASE_TO_LOWER=TRUE"));
    for (String url : urls.values()) {
      load(url, records(script, "statement ok"));
    }
    reference.execute("ANALYZE");

    Random random = new Random(0);
    List<String> sources = List.copyOf(urls.keySet());
    Multiset<Verdict> verdicts = EnumMultiset.create(Verdict.class);
    List<String> problems = new ArrayList<>();
    try (Connection judge = reference.connect();
        Accio accio = Mode.DEFAULT.open(urls)) {
      for (String sql : records(script, "query")) {
        String spread =
            TABLE
                .matcher(sql)
                .replaceAll(table -> sources.get(random.nextInt(sources.size())) + ".$0");
        if (random.nextInt(100) < PERCENT) {
          Answer actual = Answer.evenIfBroken(accio, spread, RewriteOptions.DEFAULT);
          Verdict verdict = verdict(sql, Answer.of(judge, sql), actual);
          verdicts.add(verdict);
          if (verdict.isFault() || verdict == Verdict.REFUSED) {
            problems.add(verdict + ": " + spread + "\n" + actual.error());
          }
        }
      }
    }

    System.out.println(file + ": " + verdicts);
    String shown = String.join("\n", problems.stream().limit(10).toList());
    int answered = verdicts.count(Verdict.SAME_ROWS);
    assertThat(verdicts.elementSet()).as(shown).noneMatch(Verdict::isFault);
    assertThat(verdicts.count(Verdict.REFUSED) * 99).as(shown).isLessThan(answered);
  }

  /** The files' ORDER BY clauses leave ties, so only their own columns are held to an order. */
  private static Verdict verdict(String sql, Answer expected, Answer actual) {
    Verdict verdict = Verdict.of(expected, actual, false);
    Matcher order = ORDER.matcher(sql);
    boolean misordered =
        verdict == Verdict.SAME_ROWS
            && order.find()
            && !keys(expected, order.group(1)).equals(keys(actual, order.group(1)));
    return misordered ? Verdict.WRONG : verdict;
  }

  private static List<List<String>> keys(Answer answer, String positions) {
    return answer.rows().stream()
        .map(
            row ->
                Stream.of(positions.split(",", -1))
                    .map(position -> row.get(Integer.parseInt(position.strip()) - 1))
                    .toList())
        .toList();
  }

  /** The SQL of each record whose first line starts so. */
  private static List<String> records(String script, String kind) {
    return Pattern.compile("(?ms)^" + kind + "[^\\n]*\\n(.*?)\\n(?:----)?$")
        .matcher(script)
        .results()
        .map(record -> record.group(1).strip())
        .toList();
  }

  private static void load(String url, List<String> statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (String sql : statements) {
        statement.execute(sql);
      }
      connection.commit();
    }
  }
}
