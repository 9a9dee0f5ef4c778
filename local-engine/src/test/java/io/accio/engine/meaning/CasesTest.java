package io.accio.engine.meaning;

import static io.accio.core.Optimization.VIEW_MATCHING;
import static org.assertj.core.api.Assertions.assertThat;

import io.accio.algebra.Leaf;
import io.accio.config.AccioException;
import io.accio.core.RewriteOptions;
import io.accio.engine.Accio;
import io.accio.engine.Outcome;
import io.accio.engine.Session;
import io.accio.workload.AnswerCase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The faults that users of other engines have met, one file each under {@code cases}. Each query is
 * run in every {@link Mode}, as a materialized view, and on replicas.
 */
class CasesTest {

  static List<AnswerCase> cases() throws IOException {
    return AnswerCase.allIn(Path.of("src/test/resources/cases"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesPostgresAnswer(AnswerCase test, @TempDir Path folder) {
    Map<String, String> urls = test.createSources(folder);
    for (Mode mode : Mode.values()) {
      try (Accio accio = mode.open(urls)) {
        check(test, Answer.of(accio, test.query(), mode.options), test + " in " + mode);
        if (mode == Mode.DEFAULT) {
          checkStored(test, accio);
        }
      }
    }
  }

  /** The replicas are those that the view keeps, which have just the columns that it reads. */
  private static void checkStored(AnswerCase test, Accio accio) {
    try (Session session = accio.session(RewriteOptions.DEFAULT.without(VIEW_MATCHING))) {
      try {
        int width = accio.rewriter().rewrite(test.query()).columns().size();
        String names = String.join(", ", Leaf.Named.numbered(width));
        session.execute("CREATE MATERIALIZED VIEW answer (" + names + ") AS " + test.query());
      } catch (AccioException e) {
        assertThat(test.difference(List.of(), e.getMessage())).as("%s as a view", test).isEmpty();
        return;
      }
      check(test.inAnyOrder(), answer(session, "TABLE answer"), test + " as a view");
      session.execute("SET max_staleness = '1 day'");
      Answer copied = answer(session, test.query());
      check(test, copied, test + " on replicas");
      assertThat(copied.plan().pushdowns())
          .as("what %s reads beside replicas, but for a source's own functions", test)
          .allMatch(pushdown -> !pushdown.routines().isEmpty());
    }
  }

  private static Answer answer(Session session, String sql) {
    return Answer.evenIfBroken(() -> ((Outcome.Result) session.execute(sql)).result());
  }

  static void check(AnswerCase test, Answer answer, String what) {
    assertThat(test.difference(answer.rows(), answer.error())).as(what).isEmpty();
    if (answer.error() != null) {
      String state = test.file().path("sqlState").asText();
      assertThat(answer.failsWith(state))
          .as("%s must fail with its \"sqlState\", not with %s", what, answer.sqlState())
          .isTrue();
    }
  }
}
