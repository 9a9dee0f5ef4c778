package io.accio.transfer.feed;

import static org.assertj.core.api.Assertions.assertThat;

import io.accio.workload.server.Database;
import io.accio.workload.server.MariaDbServer;
import io.accio.workload.server.PostgresServer;
import io.accio.workload.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sources that are shut down under a feed, and come back as they were or as another server. */
final class RestartTest {
  private static final String[] ITEMS = {
    "CREATE TABLE item (id int PRIMARY KEY)", "INSERT INTO item VALUES (1), (2), (3)"
  };

  @TempDir Path folder;

  @BeforeEach
  void letServersIn() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
  }

  @Test
  void postgresIsResumedAfterARestartAndCopiedAfterAPromotion() throws IOException {
    Path kept = folder.resolve("server");
    ServerOptions options =
        PostgresServer.LOGICAL.with("max_slot_wal_keep_size", "1GB").keptIn(kept);
    Follower follower;
    try (PostgresServer server = PostgresServer.start(options)) {
      Database database = server.database("postgres");
      database.execute(ITEMS);
      follower = new Follower(database);
      follower.follow("item");
      // A server waits to shut down until its readers have confirmed everything, or have left.
      follower.copies.acknowledges = false;
      database.execute("DELETE FROM item WHERE id = 1");
    }
    follower.copies.awaitNote("failed");
    follower.leave();

    assertThat(kept.resolve("data/postmaster.pid")).doesNotExist();
    try (PostgresServer server = PostgresServer.start(options)) {
      follower = new Follower(server.database("postgres"), follower);
      assertThat(follower.start().verify()).isEmpty();
      follower.leave();
    }
    Files.createFile(kept.resolve("data/standby.signal"));
    try (PostgresServer server = PostgresServer.start(options);
        Follower last = new Follower(server.database("postgres"), follower)) {
      assertThat(last.refusal("item")).contains("is a standby");
      server.database("postgres").execute("SELECT pg_promote()", "DELETE FROM item WHERE id = 2");
      assertThat(last.start().verify()).singleElement().asString().contains("failed over");
    }
  }

  @Test
  void mariaDbIsResumedAfterARestart() {
    ServerOptions options = MariaDbServer.ROW_LOG.keptIn(folder.resolve("server"));
    Follower follower;
    try (MariaDbServer server = MariaDbServer.start(options)) {
      Database database = server.createDatabase();
      database.execute(ITEMS);
      follower = new Follower(database);
      follower.follow("item");
      database.execute("DELETE FROM item WHERE id = 1");
    }
    follower.leave();
    try (MariaDbServer server = MariaDbServer.start(options);
        Follower last = new Follower(server.database("test1"), follower)) {
      assertThat(last.start().verify()).isEmpty();
    }
  }
}
