package io.accio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckTest {
  @TempDir Path folder;

  @Test
  void followsAPostgresAccountFromNoRightsToTooMany() {
    Database owner = PostgresServer.shared().createDatabase();
    owner.execute(
        "CREATE TABLE big WITH (autovacuum_enabled = false) AS SELECT generate_series(1, 500) AS n",
        "VACUUM big",
        "CREATE ROLE checked LOGIN NOINHERIT PASSWORD 'hunter2' CONNECTION LIMIT 3");
    Database account = owner.as("checked", "hunter2");

    assertThat(check(1, account))
        .contains("may not read public.big", "GRANT pg_read_all_data TO checked;")
        .contains("allows this account 3 connections");

    owner.execute("GRANT SELECT ON big TO checked", "ALTER ROLE checked CONNECTION LIMIT -1");
    assertThat(check(0, account)).contains("no statistics for public.big", "ANALYZE public.big;");
    assertThat(Run.of("check", "--strict", "--source=db=" + account.url()).status()).isOne();

    owner.execute("ANALYZE big");
    assertThat(check(0, account))
        .contains("as checked.", "cannot write", "has 1 table", "0 problems, 0 warnings");

    owner.execute(
        "CREATE ROLE editors", "GRANT UPDATE (n) ON big TO editors", "GRANT editors TO checked");
    assertThat(check(0, account)).contains("could write: it may change public.big.");
    assertThat(check(0, owner)).contains("as a superuser");
  }

  @Test
  void saysWhatASourceLacksForFollowingItsLog() throws IOException {
    String url = PostgresServer.shared().createDatabase().url();
    Files.writeString(
        folder.resolve("db.json"), "{\"url\": \"" + url + "\", \"changes\": \"log\"}");
    Run run = Run.of("check", "-c", folder.toString());
    assertThat(run.status()).isOne();
    assertThat(run.out()).contains("ALTER SYSTEM SET wal_level = logical;");
  }

  @Test
  void looksAtAMariaDbAccountAndItsTables() {
    Database owner = MariaDbServer.shared().createDatabase();
    owner.execute(
        "CREATE TABLE old (n int) ENGINE = MyISAM",
        "CREATE USER checked IDENTIFIED BY 'hunter2' WITH MAX_USER_CONNECTIONS 3",
        "GRANT SELECT ON * TO checked");
    Database account = owner.as("checked", "hunter2");

    assertThat(check(0, account))
        .contains("cannot write", "ALTER TABLE `old` ENGINE", "allows this account 3 connections");

    owner.execute("GRANT SELECT (n), UPDATE (n) ON old TO checked");
    assertThat(check(0, account)).containsPattern("could write: it has UPDATE on `\\w+`.`old`");
    assertThat(check(1, owner.as("checked", "hunter2x"))).contains("Correct the source's");
  }

  @Test
  void saysWhatToMendInEachSourceThatFails() throws IOException {
    Database good = PostgresServer.shared().createDatabase();
    // A port that is ours, and on which nothing listens.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Run run =
          Run.of(
              "check",
              "--source=down=" + good.throughPort(closed.getLocalPort()).url(),
              "--source=empty=" + good.url(),
              "--source=login=" + good.as("nobody", "hunter2").url(),
              "--source=missing=" + PostgresServer.shared().database("absent").url(),
              "--source=other=jdbc:nosuch:db;password=hunter2",
              "--source=unmade=jdbc:sqlite:" + folder.resolve("unmade.db"));

      assertThat(run.out())
          .containsSubsequence(
              "down\n  problem  Cannot connect",
              "Start the server",
              "No tables are to be seen",
              "Correct the source's \"username\" and \"password\"",
              "Correct the database's name",
              "ACCIO_CLASSPATH",
              "there is no file",
              "6 sources: 5 problems, 2 warnings.")
          .doesNotContain("hunter2");
      assertThat(run.status()).isOne();
    }
  }

  @Test
  void saysWhatFollowingALogLacks() throws IOException {
    Database owner = PostgresServer.shared().createDatabase();
    owner.execute("CREATE ROLE follower LOGIN PASSWORD 'hunter2'");
    Files.writeString(
        folder.resolve("db.json"),
        "{\"url\": \"%s\", \"changes\": \"log\"}".formatted(owner.as("follower", "hunter2").url()));

    Run run = Run.of("check", "-c", folder.toString());

    assertThat(run.out()).contains("problem", "REPLICATION").doesNotContain("hunter2");
    assertThat(run.status()).isOne();
  }

  @Test
  void looksAtFiles() throws IOException {
    Database sqlite = Database.sqlite(folder.resolve("a.db"));
    sqlite.execute("CREATE TABLE t (k text PRIMARY KEY)");
    Files.writeString(folder.resolve("ragged.csv"), "a,b\n1,2\n3,4,5\n6,7\n");

    assertThat(check(0, sqlite)).contains("no statistics for t");
    sqlite.execute("ANALYZE");
    assertThat(check(0, sqlite)).contains("0 warnings");
    assertThat(Run.of("check", "--source=data=file:" + folder).out())
        .contains("warning  Source data cannot read", "ragged.csv");
  }

  private static String check(int status, Database database) {
    Run run = Run.of("check", "--source=db=" + database.url());
    assertThat(run.status()).as(run.toString()).isEqualTo(status);
    assertThat(run.toString()).doesNotContain("hunter2");
    return run.out();
  }
}
