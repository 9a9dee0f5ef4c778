package io.accio.engine.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.SourceConfig;
import io.accio.engine.QueryResult;
import io.accio.engine.TableEditor;
import io.accio.engine.store.Client;
import io.accio.transfer.Cancellation;
import io.accio.types.SqlType;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class UserTableTest {
  private static final Database POSTGRES = PostgresServer.shared().createDatabase();
  private static final Client CLIENT = Client.open(SourceConfig.of("pg", POSTGRES.url()));

  @AfterEach
  void dropTable() {
    CLIENT.run("ROLLBACK", "DROP TABLE IF EXISTS t CASCADE");
  }

  @AfterAll
  static void close() {
    CLIENT.close();
  }

  @Test
  void valuesAreStoredAndChangedAsPostgresWould() {
    String[] statements = {
      """
      CREATE TABLE t (k int PRIMARY KEY, "A b" varchar(3), c char(4), n numeric(6,2), f numeric,
        d double precision, ts timestamp(0), tz timestamptz, i interval, b bytea, j jsonb, u uuid,
        a int[], y boolean DEFAULT true NOT NULL, day date DEFAULT '2020-01-01')
      """,
      """
      INSERT INTO t VALUES
        (1, 'ab   ', 'é', 1.005, .5, '-0', '2020-01-01 10:00:00.7', '2020-01-01 10:00+02', '1 day',
         '\\x00ff', '{"b":1,  "a":2}', 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', '{1,NULL}'),
        ('2', 12, NULL, '3', 1e30, 1.5, NULL, 'infinity', '24 hours', '', 'null', NULL, ARRAY[2])
      """,
      "INSERT INTO t (f, k) SELECT 1.0 / g, g + 2.4 FROM generate_series(1, 3) g",
      "INSERT INTO t (k, c) SELECT k + 10, c FROM t WHERE k < 3",
      "UPDATE t AS x SET n = x.k * 1.111, k = -k, \"A b\" = c WHERE k IN (SELECT min(k) FROM t)",
      "DELETE FROM t WHERE f < 0.4"
    };
    POSTGRES.execute(statements);

    assertThat(CLIENT.run(statements)).isEqualTo("DELETE 1");
    assertThat(CLIENT.rows("TABLE t ORDER BY k"))
        .containsExactlyElementsOf(
            POSTGRES.query("TABLE t ORDER BY k").stream()
                .map(row -> String.join("|", row))
                .toList());
  }

  @Test
  void aStatementThatBreaksARuleChangesNothing() {
    CLIENT.run(
        "CREATE TABLE t (k numeric PRIMARY KEY, s varchar(2) NOT NULL)",
        "INSERT INTO t VALUES (1, 'a')",
        "BEGIN",
        "INSERT INTO t VALUES (2, 'b')");

    CLIENT.fails("INSERT INTO t VALUES (3, 'c'), (1.0, 'd')", ErrorCode.DUPLICATE_KEY);
    CLIENT.fails("INSERT INTO t VALUES (3, 'c'), (3, 'd')", ErrorCode.DUPLICATE_KEY);
    CLIENT.fails("UPDATE t SET k = 2", ErrorCode.DUPLICATE_KEY).hasMessageContaining("(k) = (2)");
    CLIENT.fails("INSERT INTO t VALUES (NULL, 'c')", ErrorCode.NULL_VALUE);
    CLIENT.fails("INSERT INTO t (k) VALUES (3)", ErrorCode.NULL_VALUE).hasMessageContaining("t.s");
    CLIENT.fails("UPDATE t SET s = 'long'", ErrorCode.TOO_LONG);
    CLIENT.fails("UPDATE t SET k = 1 / (k - 2)", ErrorCode.DIVISION_BY_ZERO);
    CLIENT.fails("UPDATE t SET k = k * generate_series(3, 4)", ErrorCode.UNSUPPORTED);
    CLIENT.fails("UPDATE t SET z = 1", ErrorCode.UNKNOWN_COLUMN);
    CLIENT.fails("INSERT INTO t VALUES (3, 'c', 4)", ErrorCode.SYNTAX);
    CLIENT.fails("DROP TABLE t, absent", ErrorCode.UNKNOWN_TABLE);
    CLIENT.run("COMMIT");

    assertThat(CLIENT.rows("TABLE t ORDER BY k")).containsExactly("1|a", "2|b");
  }

  @Test
  void whatIsNotSupportedIsRefusedByName() {
    CLIENT
        .fails("DELETE FROM pg.t", ErrorCode.NOT_ALLOWED)
        .hasMessageContaining("never changes a source");
    CLIENT
        .fails("CREATE TABLE t (k int UNIQUE)", ErrorCode.UNSUPPORTED)
        .hasMessageContaining("UNIQUE");
    CLIENT.fails("CREATE TABLE t (k serial)", ErrorCode.UNSUPPORTED).hasMessageContaining("SERIAL");
    CLIENT.fails("CREATE TABLE t (k int, \"K\" int)", ErrorCode.DUPLICATE_NAME);
    CLIENT.fails("CREATE TABLE t (k int DEFAULT 'x')", ErrorCode.INVALID_TEXT);
    CLIENT.fails("CREATE TABLE t (k int DEFAULT 1 + ?)", ErrorCode.UNSUPPORTED);
    CLIENT.fails("INSERT INTO t VALUES (1) RETURNING k", ErrorCode.UNSUPPORTED);
    CLIENT.run("CREATE TABLE t (k int)", "CREATE TABLE IF NOT EXISTS t (other text)");
    CLIENT.fails("CREATE TABLE t (k int)", ErrorCode.DUPLICATE_TABLE);
    CLIENT.fails("SUBSCRIBE t", ErrorCode.WRONG_KIND);
  }

  @Test
  void aTransactionSeesItsOwnChangesAndOthersSeeThemAllAtOnce() {
    Client other = CLIENT.other();
    CLIENT.run(
        "CREATE TABLE t (k int)",
        "INSERT INTO t VALUES (1), (1), (2)",
        "CREATE MATERIALIZED VIEW v AS SELECT sum(k) FROM t",
        "BEGIN",
        "INSERT INTO t VALUES (3)",
        "UPDATE t SET k = k * 10 WHERE k > 1",
        "DELETE FROM t WHERE k = 20");
    try (QueryResult open = CLIENT.result("TABLE t ORDER BY k")) {
      assertThat(CLIENT.rows("TABLE t ORDER BY k")).containsExactly("1", "1", "30");
      assertThat(other.rows("SELECT count(*), (TABLE v) FROM t WHERE k = 2"))
          .containsExactly("1|4");
      CLIENT.run("COMMIT");
      assertThat(Client.take(open, 9)).hasSize(3);
    }
    assertThat(other.rows("TABLE v")).containsExactly("32");

    CLIENT.run("BEGIN", "DELETE FROM t", "ROLLBACK");
    assertThat(CLIENT.rows("TABLE t")).hasSize(3);
  }

  @Test
  void concurrentUpdatesLoseNothing() {
    CLIENT.run("CREATE TABLE t (n int)", "INSERT INTO t VALUES (0)");
    IntStream.range(0, 12)
        .mapToObj(
            i ->
                CompletableFuture.runAsync(
                    () -> CLIENT.other().run("UPDATE t SET n = n + 1"),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(CLIENT.rows("TABLE t")).containsExactly("12");
  }

  @Test
  void theWaitForAnotherTransactionCanBeCancelled() {
    CLIENT.run("CREATE TABLE t (n int)", "BEGIN", "INSERT INTO t VALUES (0)");
    Cancellation cancellation = new Cancellation();
    CompletableFuture<?> waiting =
        CompletableFuture.runAsync(
            () -> CLIENT.accio().session().execute("DELETE FROM t", List.of(), cancellation));
    cancellation.cancel();
    assertThatThrownBy(waiting::join).hasMessageContaining("cancelled");
  }

  @Test
  void rowsComeFromASourceAndAreJoinedWithOne() {
    POSTGRES.execute(
        "CREATE TABLE big AS SELECT g AS k FROM generate_series(1, 50000) g", "ANALYZE big");
    CLIENT.run("CREATE TABLE t (k int)");

    assertThat(CLIENT.run("INSERT INTO t SELECT k FROM pg.big WHERE k < 4"))
        .isEqualTo("INSERT 0 3");
    try (QueryResult joined = CLIENT.result("SELECT t.k FROM t JOIN pg.big USING (k)")) {
      assertThat(Client.take(joined, 9)).hasSize(3);
      assertThat(joined.statistics().fetches().get(0).rows()).isEqualTo(3);
    }
    CLIENT.fails(
        "SELECT 1 / (t.k - b.k) FROM t JOIN pg.big b USING (k)", ErrorCode.DIVISION_BY_ZERO);
  }

  @Test
  void javaChangesRowsWithoutSql() {
    CLIENT.run("CREATE TABLE t (k int PRIMARY KEY, s text)");
    TableEditor table = CLIENT.session().table("t");

    table.insertAll(
        IntStream.range(0, 6000).mapToObj(k -> List.<Object>of(k, "it's " + k)).toList());
    table.put(1, null);
    table.put(-1, "new");
    assertThat(table.delete(0)).isTrue();
    assertThat(table.delete(0)).isFalse();
    assertThatThrownBy(() -> table.insert(2, "again"))
        .isInstanceOfSatisfying(
            AccioException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DUPLICATE_KEY));

    assertThat(CLIENT.rows("TABLE t ORDER BY k LIMIT 3"))
        .containsExactly("-1|new", "1|null", "2|it's 2");
    assertThat(CLIENT.value("SELECT count(*) FROM t")).isEqualTo("6000");
    assertThat(CLIENT.session().prepare("UPDATE t SET s = ? WHERE k = ?").describe().parameters())
        .containsExactly(SqlType.TEXT, SqlType.INTEGER);
  }
}
