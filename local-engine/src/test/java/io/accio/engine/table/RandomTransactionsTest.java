package io.accio.engine.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.AccioException;
import io.accio.engine.Outcome;
import io.accio.engine.QueryResult;
import io.accio.engine.TransactionStatus;
import io.accio.engine.store.Client;
import io.accio.transfer.Cancellation;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Random transactions of definitions, changes and savepoints end as they do in PostgreSQL. */
class RandomTransactionsTest {
  private static final int STATEMENTS = Integer.getInteger("transactions.statements", 400);

  /** T is a table's name, V a view's, R either, S a savepoint's and N a number. */
  private static final List<String> TEMPLATES =
      List.of(
          "BEGIN",
          "BEGIN",
          "COMMIT",
          "COMMIT AND CHAIN",
          "ROLLBACK",
          "SAVEPOINT <S>",
          "SAVEPOINT <S>",
          "SAVEPOINT <S>",
          "RELEASE <S>",
          "ROLLBACK TO <S>",
          "ROLLBACK TO <S>",
          "CREATE TABLE IF NOT EXISTS <T> (k int PRIMARY KEY, n int)",
          "CREATE TABLE <T> (k int PRIMARY KEY, n int)",
          "CREATE TEMPORARY TABLE scratch (k int PRIMARY KEY, n int)",
          "CREATE TABLE <T> AS SELECT k + 10 AS k, n FROM <R>",
          "CREATE OR REPLACE VIEW <V> AS SELECT k, n + <N> AS n FROM <T>",
          "CREATE OR REPLACE VIEW w AS SELECT k, n * 2 AS n FROM v",
          "DROP TABLE IF EXISTS <T>",
          "DROP TABLE <T> CASCADE",
          "DROP VIEW <V>",
          "ALTER TABLE <T> RENAME TO <T>",
          "ALTER TABLE <T> RENAME TO <T>",
          "INSERT INTO <T> VALUES (<N>, <N>)",
          "INSERT INTO <T> VALUES (<N>, <N>)",
          "INSERT INTO scratch VALUES (<N>, <N>)",
          "UPDATE <T> SET n = n + 1 WHERE k <= <N>",
          "UPDATE <T> SET n = n * 2",
          "DELETE FROM <T> WHERE k = <N>",
          "SELECT * FROM <R> ORDER BY 1, 2",
          "SELECT * FROM <R> ORDER BY 1, 2",
          "SELECT * FROM <R> ORDER BY 1, 2",
          "DROP TABLE scratch",
          "SET application_name = 'a<N>'",
          "SET LOCAL application_name = 'b<N>'",
          "SHOW application_name");

  private final Random random = new Random(Long.getLong("transactions.seed", 1));

  @Test
  void endAsInPostgres() throws SQLException {
    List<String> history = new ArrayList<>();
    try (Client client = Client.open();
        Connection postgres = PostgresServer.reference().createDatabase().connect();
        Statement statement = postgres.createStatement()) {
      client.session().usePostgresRules();
      for (int i = 0; i < STATEMENTS; i++) {
        String sql =
            i == 0 ? "SET application_name = ''" : next(client.session().transactionStatus());
        history.add(sql);

        assertThat(outcome(client, sql))
            .as(() -> String.join(";\n", history))
            .isEqualTo(outcome(statement, sql));
      }
    }
  }

  /** A failed transaction mostly goes back to a savepoint, so that transactions get long. */
  private String next(TransactionStatus status) {
    String template =
        status == TransactionStatus.FAILED
            ? pick(
                "ROLLBACK TO <S>",
                "ROLLBACK TO <S>",
                "ROLLBACK TO <S>",
                "ROLLBACK TO <S>",
                "COMMIT AND CHAIN",
                "SAVEPOINT <S>")
            : TEMPLATES.get(random.nextInt(TEMPLATES.size()));
    return Pattern.compile("<(.)>")
        .matcher(template)
        .replaceAll(
            hole ->
                switch (hole.group(1)) {
                  case "T" -> pick("a", "b", "c");
                  case "V" -> pick("v", "w");
                  case "R" -> pick("a", "b", "c", "v", "w", "scratch");
                  case "S" -> pick("one", "one", "two");
                  default -> Integer.toString(random.nextInt(8));
                });
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String outcome(Client client, String sql) {
    try {
      Outcome outcome = client.session().execute(sql);
      if (outcome instanceof Outcome.Done done) {
        return Long.toString(done.rows().orElse(0));
      }
      try (QueryResult result = ((Outcome.Result) outcome).result()) {
        return Client.lines(result).toString();
      }
    } catch (AccioException e) {
      return failure(e.sqlState());
    } finally {
      client.session().sync(new Cancellation());
    }
  }

  private static String outcome(Statement statement, String sql) {
    try {
      if (!statement.execute(sql)) {
        return Integer.toString(statement.getUpdateCount());
      }
      try (ResultSet results = statement.getResultSet()) {
        return Database.rowsOf(results).stream()
            .map(row -> String.join("|", row))
            .toList()
            .toString();
      }
    } catch (SQLException e) {
      return failure(e.getSQLState());
    }
  }

  /** Of a name that is taken and one that is missing, either may be noticed first. */
  private static String failure(String state) {
    return "ERROR " + (state.equals("42P07") ? "42P01" : state);
  }
}
