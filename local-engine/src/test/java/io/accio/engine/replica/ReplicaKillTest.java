package io.accio.engine.replica;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.ChangesConfig;
import io.accio.config.SourceConfig;
import io.accio.engine.store.Client;
import io.accio.workload.server.Database;
import io.accio.workload.server.PostgresServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a process in the middle of a build, a refresh, a restatement and a compaction in turn. The
 * replica must then be whole, in its old state or its new one. {@code -Dkills=60} is the long form.
 */
@Timeout(1800)
final class ReplicaKillTest {
  private static final String SUMMARY =
      "SELECT count(*), count(DISTINCT id), sum(n), sum(length(note)) FROM %st WHERE part >= 0";

  /** What changes in the source, and then the statement that is killed. */
  private record Round(String name, String source, String change, String statement) {}

  private static final List<Round> ROUNDS =
      List.of(
          new Round(
              "build",
              "plain",
              "UPDATE t SET n = n + 1 WHERE id % 5 = 0",
              "CREATE OR REPLACE REPLICA OF plain.t PARTITION BY (part, id % 3)"),
          new Round(
              "refresh",
              "plain",
              "UPDATE t SET n = n + 1 WHERE id % 7 = 0",
              "REFRESH REPLICA OF plain.t"),
          new Round(
              "restatement",
              "plain",
              "UPDATE t SET n = n + 1 WHERE part = 2",
              "REFRESH REPLICA OF plain.t WHERE part = 2"),
          new Round(
              "compaction",
              "logged",
              "UPDATE t SET n = n + 1 WHERE part = 1",
              "REFRESH REPLICA OF logged.t"));

  private final Random random = new Random(Long.getLong("seed", 1));
  private final Database plain = PostgresServer.shared().createDatabase();
  private final Database logged = PostgresServer.logging().createDatabase();

  @TempDir Path folder;

  /** The child. Its arguments are the storage, the two URLs and the statement. */
  public static void main(String[] arguments) {
    try (Client client = open(Path.of(arguments[0]), arguments[1], arguments[2])) {
      // With the log's changes applied, all that a refresh of that replica has left is to compact.
      Client.eventually(
          () -> client.value("EXPLAIN SELECT count(*) FROM logged.t").contains("Replica of"));
      System.out.println("starting");
      client.run(arguments[3]);
      System.out.println("done");
    }
  }

  @Test
  void aReplicaIsLeftWhole() throws Exception {
    for (Database database : List.of(plain, logged)) {
      database.execute(
          "CREATE TABLE t (id int PRIMARY KEY, part int, n int, note text)",
          "INSERT INTO t SELECT i, i % 4, 0, md5(i::text) FROM generate_series(1, 60000) i");
    }
    try (Client client = open()) {
      client.run(
          "CREATE REPLICA OF plain.t PARTITION BY part",
          "CREATE REPLICA OF logged.t PARTITION BY part");
    }
    Map<String, Integer> cutShort = new TreeMap<>();
    Map<String, Integer> longest = new HashMap<>();
    for (int kill = 0; kill < Integer.getInteger("kills", ROUNDS.size()); kill++) {
      Round round = ROUNDS.get(kill % ROUNDS.size());
      Database database = round.source.equals("plain") ? plain : logged;
      String before = summary(database);
      database.execute(round.change);
      int millis = random.nextInt(longest.getOrDefault(round.name, 100));
      boolean done = runAndKill(round.statement, millis);
      // The kills spread over the whole of a statement, however long this machine takes for it.
      longest.put(round.name, longest.getOrDefault(round.name, 100) * (done ? 3 : 6) / 4 + 1);
      cutShort.merge(round.name, done ? 0 : 1, Integer::sum);
      check(
          round,
          done || round.source.equals("logged") ? summary(database) : before,
          summary(database));
    }
    System.out.println("Kills before the statement's end: " + cutShort);
    try (Client client = open()) {
      client.run("DROP REPLICA OF plain.t, logged.t");
    }
  }

  private void check(Round round, String oldest, String newest) {
    String table = round.source + ".";
    try (Client client = open()) {
      client.run("SET max_staleness = 'infinity'");
      assertThat(client.value("EXPLAIN " + SUMMARY.formatted(table))).doesNotContain("Pushdown");
      assertThat(client.value(SUMMARY.formatted(table))).as(round.name).isIn(oldest, newest);
      assertThat(client.value("SELECT count(*) FROM " + table + "t WHERE part = 2"))
          .isEqualTo("15000");
      client.run("REFRESH REPLICA OF " + table + "t");
      assertThat(client.value(SUMMARY.formatted(table))).as(round.name).isEqualTo(newest);
    }
  }

  /** Tells whether the statement had ended by then. */
  private boolean runAndKill(String statement, int millis)
      throws IOException, InterruptedException {
    List<String> arguments = List.of(storage().toString(), plain.url(), logged.url(), statement);
    try (Victim child = new Victim(ReplicaKillTest.class, arguments, folder);
        BufferedReader lines = child.process().inputReader(UTF_8)) {
      assertThat(lines.readLine()).as(child::errors).isEqualTo("starting");
      child.process().waitFor(millis, MILLISECONDS);
      child.kill();
      assertThat(child.errors()).doesNotContain("Exception");
      return "done".equals(lines.readLine());
    }
  }

  private static String summary(Database database) {
    return String.join("|", database.query(SUMMARY.formatted("")).get(0));
  }

  private Path storage() {
    return folder.resolve("storage");
  }

  private Client open() {
    return open(storage(), plain.url(), logged.url());
  }

  private static Client open(Path storage, String plain, String logged) {
    Client client =
        Client.open(
            storage,
            SourceConfig.of("plain", plain),
            SourceConfig.of("logged", logged).withChanges(ChangesConfig.LOG));
    client.rows("TABLE accio.replicas");
    return client;
  }
}
