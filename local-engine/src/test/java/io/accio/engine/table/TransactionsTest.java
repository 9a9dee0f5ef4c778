package io.accio.engine.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.config.ErrorCode;
import io.accio.config.QueryTimeoutException;
import io.accio.engine.store.Client;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What other sessions and later runs see of a transaction's definitions. */
class TransactionsTest {
  private static final String NAMES = "SHOW TABLES";

  @Test
  void aSwapOfTablesIsSeenWholeOrNotAtAll() {
    try (Client client = Client.open()) {
      Client other = client.other();
      client.run("CREATE TABLE model AS SELECT 1 AS n", "CREATE VIEW old AS TABLE model");
      List<String> before = other.rows(NAMES);
      client.run(
          "BEGIN",
          "CREATE TABLE next (n int NOT NULL)",
          "INSERT INTO next VALUES (2)",
          "ALTER TABLE model RENAME TO backup",
          "ALTER TABLE next RENAME TO model",
          "CREATE MATERIALIZED VIEW total AS SELECT sum(n) FROM model",
          "CREATE VIEW new AS TABLE model");

      assertThat(client.value("SELECT * FROM model, old, new")).isEqualTo("2|1|2");
      client
          .fails("INSERT INTO model VALUES (NULL)", ErrorCode.NULL_VALUE)
          .hasMessage("next.n cannot be NULL.");
      client.run("DROP TABLE backup CASCADE");
      assertThat(other.rows(NAMES)).isEqualTo(before);
      assertThat(other.value("SELECT * FROM model, old")).isEqualTo("1|1");
      assertThat(other.rows("SELECT name FROM accio.views")).isEmpty();

      List<String> after = client.rows(NAMES);
      client.run("COMMIT");
      other.run("INSERT INTO model VALUES (3)");
      assertThat(other.rows(NAMES)).isEqualTo(after).hasSize(3);
      assertThat(other.value("SELECT * FROM total, new WHERE n = 3")).isEqualTo("5|3");
    }
  }

  @Test
  void theServerRefusesToReadAViewThatPostgresWouldHaveFilledWithUncommittedRows() {
    try (Client client = Client.open()) {
      client.session().usePostgresRules();
      client.run(
          "BEGIN",
          "CREATE TABLE t AS SELECT 1 AS n",
          "CREATE MATERIALIZED VIEW total AS SELECT sum(n) FROM t",
          "CREATE VIEW plain AS TABLE total",
          "PREPARE reading AS TABLE total",
          "INSERT INTO t VALUES (2)",
          "CREATE MATERIALIZED VIEW unrelated AS SELECT 7",
          "SAVEPOINT written");
      assertThat(client.value("SELECT * FROM total, unrelated")).isEqualTo("1|7");

      for (String read :
          List.of("TABLE plain", "EXECUTE reading", "CREATE TABLE kept AS TABLE total")) {
        client.run("REFRESH MATERIALIZED VIEW total");
        client
            .fails(read, ErrorCode.UNSUPPORTED)
            .hasMessageStartingWith("total cannot be read yet");
        client.run("ROLLBACK TO written");
        assertThat(client.value("EXECUTE reading")).isEqualTo("1");
      }
      client.run("CREATE MATERIALIZED VIEW above AS TABLE total", "SAVEPOINT made");
      client.fails("TABLE above", ErrorCode.UNSUPPORTED);
      client.run(
          "ROLLBACK TO made",
          "CREATE MATERIALIZED VIEW top AS SELECT * FROM above",
          "GRANT SELECT ON top TO PUBLIC",
          "COMMIT");
      assertThat(client.value("SELECT * FROM total, top")).isEqualTo("3|3");
    }
  }

  @Test
  void messagesCallWhatIsUncommittedByItsName() {
    try (Client client = Client.open()) {
      client.run(
          "BEGIN",
          "CREATE TABLE t (a int PRIMARY KEY, b int)",
          "CREATE MATERIALIZED VIEW v AS TABLE t");

      assertThat(client.value("EXPLAIN MATERIALIZED VIEW v")).contains("the local table t.");
      assertThatThrownBy(() -> client.run("INSERT INTO t VALUES (1) ON CONFLICT (b) DO NOTHING"))
          .hasMessageContaining("primary key of t.");
      assertThatThrownBy(() -> client.run("GRANT INSERT ON v TO PUBLIC"))
          .hasMessageStartingWith("INSERT is no privilege on v.");
      assertThatThrownBy(() -> client.rows("SUBSCRIBE v AFTER 1"))
          .hasMessageStartingWith("The changes of v after");
    }
  }

  @Test
  void aRenamedTableTakesTheNameOfItsKeyThatTheCatalogShows() {
    try (Client client = Client.open()) {
      client.run("CREATE TABLE next (n int PRIMARY KEY)", "ALTER TABLE next RENAME TO model");
      String shown = client.value("SELECT conname FROM pg_constraint");

      for (String key : List.of(shown, "next_pkey")) {
        client.run("INSERT INTO model VALUES (1) ON CONFLICT ON CONSTRAINT " + key + " DO NOTHING");
      }
      assertThat(client.rows("TABLE model")).containsExactly("1");
    }
  }

  @Test
  void aReaderSeesBothTablesOfASwapOrNeither() throws Exception {
    try (Client client = Client.open()) {
      client.run("CREATE TABLE a AS SELECT 0 AS n", "CREATE TABLE b AS SELECT 0 AS n");
      Client reader = client.other();
      CompletableFuture<Void> swaps =
          CompletableFuture.runAsync(
              () -> {
                for (int n = 1; n <= Integer.getInteger("transactions.swaps", 15); n++) {
                  client.run(
                      "BEGIN",
                      "CREATE TABLE next AS SELECT " + n + " AS n",
                      "DROP TABLE a",
                      "CREATE TABLE a AS TABLE next",
                      "ALTER TABLE b RENAME TO old" + n,
                      "ALTER TABLE next RENAME TO b",
                      "COMMIT");
                }
              });
      Set<String> differences = new HashSet<>();
      do {
        differences.add(reader.value("SELECT a.n - b.n FROM b, a"));
      } while (!swaps.isDone());
      swaps.get();

      assertThat(differences).containsExactly("0");
    }
  }

  @Test
  void oneCommitChangesRowsAndTheViewsOverThem() {
    try (Client client = Client.open()) {
      client.run(
          "CREATE TABLE t (n int)",
          "CREATE MATERIALIZED VIEW total AS SELECT sum(n) FROM t",
          "CREATE MATERIALIZED VIEW size AS SELECT count(*) FROM t");
      client.run(
          "BEGIN",
          "INSERT INTO t VALUES (5)",
          "DROP MATERIALIZED VIEW total",
          "ALTER TABLE t RENAME TO u",
          "ALTER MATERIALIZED VIEW size RENAME TO total",
          "INSERT INTO u VALUES (6)",
          "COMMIT",
          "INSERT INTO u VALUES (7)");

      assertThat(client.value("TABLE total")).isEqualTo("3");
    }
  }

  @Test
  void aCommitFailsWholeIfAnotherSessionGotThereFirst() {
    try (Client client = Client.open()) {
      Client other = client.other();
      client.run("CREATE VIEW kept AS SELECT 1 AS n");
      client.run("BEGIN", "DROP VIEW kept", "CREATE TABLE t (n int)");
      other.run("CREATE TABLE t AS SELECT 7 AS n");
      client.fails("COMMIT", ErrorCode.DUPLICATE_TABLE);

      client.run("BEGIN", "DROP VIEW kept");
      other.run("CREATE VIEW above AS TABLE kept");
      client.fails("COMMIT", ErrorCode.DEPENDED_ON);

      client.run("BEGIN", "CREATE VIEW mine AS TABLE t");
      other.fails("DROP TABLE t", ErrorCode.DEPENDED_ON);
      assertThat(client.value("SELECT * FROM above, mine")).isEqualTo("1|7");
      other.run("DROP TABLE t CASCADE");
      client.fails("COMMIT", ErrorCode.STALE_PLAN);
    }
  }

  @Test
  void aDroppedTableTakesNoRowsThatTheCommitWouldLose() {
    try (Client client = Client.open()) {
      Client other = client.other();
      client.run("CREATE TABLE t (n int)", "BEGIN", "DROP TABLE t");
      other.run("SET lock_timeout = 20");

      other.fails("INSERT INTO t VALUES (1)", ErrorCode.LOCK_TIMEOUT);
      client.run("ROLLBACK");
      assertThat(other.run("INSERT INTO t VALUES (1)")).isEqualTo("INSERT 0 1");
    }
  }

  @Test
  void writingToItsOwnTablesHoldsUpNoOtherSession() {
    try (Client client = Client.open()) {
      Client other = client.other();
      client.run(
          "CREATE TABLE shared (n int)",
          "BEGIN",
          "CREATE TABLE new (n int)",
          "CREATE TEMP TABLE mine (n int)");
      client.run(
          "INSERT INTO new VALUES (1)",
          "INSERT INTO mine VALUES (2)",
          "ALTER TABLE new RENAME TO done");
      other.run("SET lock_timeout = 20", "BEGIN", "INSERT INTO shared VALUES (3)");
      client.run("COMMIT");
      other.run("COMMIT");

      assertThat(client.value("SELECT * FROM done, mine, shared")).isEqualTo("1|2|3");
    }
  }

  @Test
  void whatAnUnfinishedTransactionCreatedIsRemovedAfterARestart(@TempDir Path folder) {
    Client first = Client.open(folder);
    first.run(
        "CREATE TABLE kept (n int)",
        "BEGIN",
        "CREATE TABLE made (n int)",
        "ALTER TABLE made RENAME TO final",
        "COMMIT");
    first.run(
        "BEGIN",
        "CREATE TABLE t (n int)",
        "CREATE MATERIALIZED VIEW v AS SELECT * FROM kept, t AS u (m)",
        "ALTER TABLE kept RENAME TO gone");
    first.accio().close();

    try (Client client = Client.open(folder)) {
      assertThat(client.rows(NAMES)).hasSize(2).noneMatch(row -> row.contains("gone"));
      assertThat(client.rows("SELECT * FROM kept, final")).isEmpty();
      assertThat(client.run("DROP TABLE kept")).isEqualTo("DROP TABLE");
    }
  }

  @Test
  void anEmbeddedSessionKeepsItsSettingsThroughARollback() {
    try (Client client = Client.open()) {
      client.run(
          "BEGIN", "SET application_name = 'kept'", "SET LOCAL TIME ZONE 'Asia/Tokyo'", "ROLLBACK");

      assertThat(
              client.value(
                  "SELECT current_setting('application_name'), current_setting('TimeZone')"))
          .isEqualTo("kept|UTC");
    }
  }

  @Test
  void nothingIsComputedWithASettingThatSetConfigHasJustChanged() {
    try (Client client = Client.open()) {
      client.fails(
          "SELECT set_config('TimeZone', 'Asia/Tokyo', false), now()::text", ErrorCode.UNSUPPORTED);

      assertThat(
              client.value(
                  "SELECT current_setting('TimeZone'), set_config('TimeZone', 'asia/tokyo', false)"))
          .isEqualTo("UTC|Asia/Tokyo");
    }
  }

  @Test
  void aFetchFromASubscriptionGivesWhatIsThere() {
    try (Client client = Client.open()) {
      client.run(
          "CREATE TABLE t AS SELECT generate_series(1, 3) AS n",
          "CREATE MATERIALIZED VIEW v AS TABLE t");
      client.run("DECLARE changes CURSOR WITH HOLD FOR SUBSCRIBE v");

      assertThat(client.rows("FETCH 2 FROM changes")).hasSize(2);
      assertThat(client.rows("FETCH 100 FROM changes")).hasSize(1);
      client.run("INSERT INTO t VALUES (4)", "DELETE FROM t WHERE n = 1");
      assertThat(client.rows("FETCH ALL FROM changes"))
          .map(row -> row.substring(row.indexOf('|')))
          .containsExactly("|1|4", "|-1|1");
      client.run("SET statement_timeout = 200");
      assertThatThrownBy(() -> client.rows("FETCH changes"))
          .isInstanceOf(QueryTimeoutException.class);
    }
  }

  @Test
  void aFetchPassesItsRowsEvenIfTheyAreNotRead() {
    try (Client client = Client.open()) {
      client.run(
          "BEGIN",
          "DECLARE c CURSOR FOR SELECT n, ARRAY[n], n::text AS t FROM generate_series(1, 30000) AS n ORDER BY n");
      client.result("FETCH 20000 FROM c").close();

      assertThat(client.value("FETCH c")).isEqualTo("20001|{20001}|20001");
      client.fails("FETCH ABSOLUTE 5 FROM c", ErrorCode.UNSUPPORTED);
      assertThat(client.run("MOVE ALL IN c")).isEqualTo("MOVE 9999");
    }
  }
}
