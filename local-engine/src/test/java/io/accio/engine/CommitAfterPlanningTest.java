package io.accio.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.engine.query.LocalRelations;
import io.accio.engine.query.ReadScope;
import io.accio.engine.store.Client;
import io.accio.parse.Statement;
import io.accio.transfer.Cancellation;
import io.accio.transfer.Readers;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A query sees all or nothing of a commit that comes between its planning and its run. */
class CommitAfterPlanningTest {
  private final Client client = Client.open();
  private int runs;

  @BeforeEach
  void create() {
    client.run("CREATE TABLE a AS SELECT 1 AS n", "CREATE TABLE b AS SELECT 1 AS n");
  }

  @AfterEach
  void close() {
    client.close();
  }

  @Test
  void anOldNameIsNotPairedWithAnotherTablesNewRows() {
    assertThat(
            answer(
                "SELECT a.n || ' ' || b.n FROM a, b",
                "ALTER TABLE a RENAME TO old",
                "CREATE TABLE a AS SELECT 2 AS n",
                "UPDATE b SET n = 2"))
        .containsExactly("2 2");
  }

  @Test
  void anOldNameIsNotPairedWithItsOwnTablesNewRows() {
    assertThat(
            answer(
                "TABLE a",
                "ALTER TABLE a RENAME TO old",
                "ALTER TABLE b RENAME TO a",
                "DELETE FROM old"))
        .containsExactly("1");
  }

  @Test
  void aViewsOldQueryIsNotPairedWithNewRows() {
    client.run("CREATE VIEW v AS SELECT n * 100 AS cents FROM a");

    assertThat(
            answer(
                "TABLE v",
                "UPDATE a SET n = n * 100",
                "CREATE OR REPLACE VIEW v AS SELECT n AS cents FROM a"))
        .containsExactly("100");
  }

  @Test
  void aChangeOfOnlyNamesOrOnlyRowsCostsNoSecondRun() {
    assertThat(answer("TABLE a", "ALTER TABLE a RENAME TO old")).containsExactly("1");
    assertThat(answer("TABLE b", "UPDATE b SET n = 2")).containsExactly("2");
    assertThat(runs).isEqualTo(2);
  }

  private List<String> answer(String query, String... transaction) {
    QueryRunner usual = client.accio().session().executor().queries(null, new Cancellation());
    int earlierRuns = runs;
    ReadScope committing =
        new ReadScope() {
          @Override
          public Readers readers() {
            return usual.scope().readers();
          }

          @Override
          public void beforeRun(LocalRelations lookup) {
            if (runs++ == earlierRuns) {
              client.run("BEGIN");
              client.run(transaction);
              client.run("COMMIT");
            }
          }
        };
    QueryRunner queries =
        new QueryRunner(
            usual.rewriter(),
            usual.runner(),
            committing,
            usual.lookups(),
            usual.settings(),
            usual.cancellation());
    List<String> values = new ArrayList<>();
    try (StreamedResult result =
        queries.query((Statement.Select) Statement.parse(query), List.of())) {
      while (result.next()) {
        values.add(result.text(0));
      }
    }
    return values;
  }
}
