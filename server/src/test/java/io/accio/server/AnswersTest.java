package io.accio.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import io.accio.config.Configuration;
import io.accio.config.ListenAddress;
import io.accio.config.ServerConfig;
import io.accio.engine.Accio;
import io.accio.types.PgType;
import io.accio.workload.AnswerCase;
import io.accio.workload.server.Database;
import io.accio.workload.server.WireReader;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The engine's answer cases and random queries, through a server in text and in binary. {@code
 * scripts/fuzz} with {@code -Dfuzz.server} runs all of the cases, and any number of queries.
 */
class AnswersTest {
  static List<AnswerCase> cases() throws IOException {
    List<AnswerCase> all = AnswerCase.allIn(EngineTests.RESOURCES.resolve("cases"));
    int step = System.getProperty("fuzz.server") == null ? 20 : 1;
    return IntStream.range(0, all.size()).filter(i -> i % step == 0).mapToObj(all::get).toList();
  }

  /** A case has only the text of its answer, so PostgreSQL turns that into binary. */
  @ParameterizedTest
  @MethodSource("cases")
  void answersTheCase(AnswerCase test, @TempDir Path folder) throws SQLException {
    Database postgres = TestServer.source();
    postgres.execute("CREATE EXTENSION IF NOT EXISTS citext");
    try (TestServer server = TestServer.start(Configuration.ofUrls(test.createSources(folder)));
        WireReader accio = new WireReader(server.database(), postgres);
        WireReader judge = new WireReader(postgres, postgres)) {
      accio.execute("SET TIME ZONE 'UTC'");
      WireReader.Result answer;
      try {
        answer = accio.query(test.query());
      } catch (SQLException e) {
        assertThat(test.difference(List.of(), e.getMessage())).isEmpty();
        assertThat(e.getSQLState())
            .isEqualTo(test.file().path("sqlState").asText().replace("42000", "0A000"));
        return;
      }
      assertThat(test.difference(answer.text(), null)).isEmpty();
      // PostgreSQL cannot read the text of a record, so WireValuesTest alone checks those.
      if (answer.columns().stream().anyMatch(column -> column.matches(".*:(2249|2287)"))) {
        return;
      }
      List<List<String>> expected = new ArrayList<>();
      for (List<String> row : answer.text()) {
        expected.addAll(judge.query(select(answer.columns(), row)).binary());
      }
      assertThat(answer.binary()).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void answersRandomQueriesAsPostgresDoes(@TempDir Path folder) {
    BiFunction<Accio, Closer, Database> start =
        (accio, closer) -> {
          accio.users().setFirstPassword(TestServer.PASSWORD);
          ServerConfig config = ServerConfig.DEFAULT.withListen(ListenAddress.loopback(0));
          Server server = Server.start(accio, config, folder);
          closer.register(server::close);
          return TestServer.database(server);
        };
    EngineTests.call("meaning.random.Run", "throughServer", 60L, start);
  }

  private static String select(List<String> columns, List<String> row) {
    return IntStream.range(0, row.size())
        .mapToObj(
            i -> {
              long oid = Long.parseLong(columns.get(i).replaceFirst("(?s).*:", ""));
              return WireValuesTest.literal(
                  row.get(i), PgType.withOid(oid).orElseThrow().sqlName(-1));
            })
        .collect(joining(", ", "SELECT ", ""));
  }
}
