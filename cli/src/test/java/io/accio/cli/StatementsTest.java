package io.accio.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.accio.transfer.Cancellation;
import io.accio.workload.server.Database;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The statements of views and local tables, as the command runs them. */
@Timeout(120)
class StatementsTest {
  private static final String SETUP =
      """
      CREATE TABLE scores (id int PRIMARY KEY, points int);
      INSERT INTO scores VALUES (1, 10), (2, 32);
      CREATE MATERIALIZED VIEW totals AS SELECT sum(points) AS total FROM scores;
      """;

  @Test
  void printsTagsAndListsWhatWasMade() {
    Run run = Run.withInput(SETUP + "\\format csv\n\\d\n\\d scores\nTABLE totals", "shell");

    assertThat(run.err()).isEmpty();
    assertThat(run.out().lines())
        .containsSubsequence(
            "CREATE TABLE",
            "INSERT 0 2",
            "CREATE MATERIALIZED VIEW",
            "\"\",\"\",scores,local table",
            "\"\",\"\",totals,materialized view",
            "id,integer,not null,primary",
            "42");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"table | ' 42'", "expanded | ' 42'", "csv | ',1,42'", "json | \"total\":42}"})
  void printsASubscriptionsRowsBeforeItEnds(String format, String lineEnd) {
    Cancellation cancellation = new Cancellation();
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            if (toString(UTF_8).endsWith(lineEnd + "\n")) {
              cancellation.cancel();
            }
          }
        };

    Run run = Run.of(SETUP + "SUBSCRIBE totals", out, cancellation, "query", "--format", format);

    assertThat(run.out()).contains("epoch").endsWith(lineEnd + "\n");
    assertThat(run.err()).contains("cancelled");
  }

  @Test
  void explainsAsAPageUnderTheSessionsSettings(@TempDir Path folder) {
    Database shop = Database.sqlite(folder.resolve("shop.db"));
    shop.execute("CREATE TABLE sale (id integer)");
    String script =
        "CREATE REPLICA OF shop.sale; SET max_staleness = '1 hour'; EXPLAIN TABLE shop.sale";

    Run run = Run.of("query", "--source", "shop=" + shop.url(), "--format", "html", script);

    assertThat(run.err()).contains("Notice: The replica of shop.sale follows no log");
    assertThat(run.out()).contains("Replica of shop.sale (");
  }

  @Test
  void refusesToWriteASubscriptionToAFile(@TempDir Path folder) {
    assertThat(Run.of("query", "-o", folder + "/a.csv", SETUP + "SUBSCRIBE totals").err())
        .contains("never end");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void goesOnAfterASubscriptionAndShowsATransaction() throws Exception {
    try (Typist typist = new Typist("--no-history")) {
      typist.enter(SETUP.replace("\n", " "), "CREATE MATERIALIZED VIEW\n");
      typist.type("SUBSCRIBE tot\t;\r", "Ctrl-C stops", " 42\n");
      typist.type(Typist.CTRL_C, "Cancelled.", "accio>");
      typist.type("BEGIN; DELETE FROM sco\tWHERE poi\t= 10;\r", "DELETE 1", "accio*>");
      typist.enter("COMMIT; TABLE totals;", " 32\n");
    }
  }
}
