package io.accio.server;

import static io.accio.server.Wire.SYNC;
import static io.accio.server.Wire.bind;
import static io.accio.server.Wire.execute;
import static io.accio.server.Wire.parse;
import static io.accio.server.Wire.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import java.io.IOException;
import java.net.ConnectException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Statements and sessions that are stopped from outside leave nothing behind. */
class InterruptionTest {
  static final String LONG_QUERY =
      "SELECT sum(a * b) FROM generate_series(1::bigint, 900000) a, generate_series(1, 900000) b";
  static final String MANY_ROWS = "SELECT repeat('x', 1000), n FROM generate_series(1, 200000) n";

  private static final Configuration PG =
      Configuration.ofUrls(Map.of("pg", TestServer.source().url()));
  private static final TestServer SERVER = TestServer.start(PG);

  @BeforeAll
  static void createView() {
    SERVER
        .database()
        .execute("CREATE TABLE t (n int)", "CREATE MATERIALIZED VIEW v AS SELECT n FROM t");
  }

  @AfterEach
  void nothingIsLeft() {
    awaitRunning(SERVER, 0);
    soon().until(() -> SERVER.accio().activity().sessions().isEmpty());
  }

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  static ConditionFactory soon() {
    return await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(30));
  }

  static void awaitRunning(TestServer server, int queries) {
    soon().until(() -> server.accio().running().size() == queries);
  }

  @Test
  void aCancelRequestNeedsTheSecretAndStopsOnlyTheRunningStatement() throws IOException {
    try (WireClient client = WireClient.of(SERVER);
        WireClient stranger = new WireClient(SERVER.port())) {
      client.cancel();
      client.send(query("SUBSCRIBE v"));
      assertThat(client.read().type()).isEqualTo('T');
      byte[] wrong = client.cancelRequest().clone();
      wrong[wrong.length - 1] ^= 1;
      assertThat(stranger.ask(wrong)).isEmpty();

      SERVER.database().execute("INSERT INTO t VALUES (1)");
      assertThat(client.read().toString()).endsWith(", 1, 1]");
      client.cancel();
      assertThat(client.untilReady()).containsExactly("ERROR 57014", "Ready I");
      assertThat(client.query("DELETE FROM t")).containsExactly("DELETE 1", "Ready I");
    }
  }

  @Test
  void aSubscriptionStreamsThroughAPortal() throws IOException {
    try (WireClient client = WireClient.of(SERVER)) {
      client.send(parse("", "SUBSCRIBE v"), bind("p", ""), execute("p", 1), execute("p", 0), SYNC);
      assertThat(client.read()).hasToString("Parsed");
      assertThat(client.read()).hasToString("Bound");

      SERVER.database().execute("INSERT INTO t VALUES (2)");
      assertThat(client.read().toString()).endsWith(", 1, 2]");
      assertThat(client.read()).hasToString("Suspended");
      SERVER.database().execute("DELETE FROM t");
      assertThat(client.read().toString()).endsWith(", -1, 2]");
      client.cancel();
      assertThat(client.untilReady()).containsExactly("ERROR 57014", "Ready I");
    }
  }

  @Test
  void aDisconnectCancelsTheStatementAndRollsBack() throws IOException {
    try (WireClient client = WireClient.of(SERVER)) {
      client.query("BEGIN; INSERT INTO t VALUES (3)");
      client.ask(parse("", MANY_ROWS), bind("p", ""), execute("p", 1), SYNC);
      client.send(query(LONG_QUERY));
      awaitRunning(SERVER, 2);
    }
    nothingIsLeft();
    assertThat(SERVER.database().query("SELECT * FROM t")).isEmpty();
  }

  @Test
  void aDisconnectIsNoticedBehindMoreInputThanIsRead() throws Exception {
    CompletableFuture<Void> sending;
    try (WireClient client = WireClient.of(SERVER)) {
      client.send(query("SUBSCRIBE v"));
      client.read();
      byte[] megabyte = query(" ".repeat(1 << 20));
      sending = CompletableFuture.runAsync(() -> sendUntilClosed(client, megabyte));
      assertThat(client.read()).hasToString("server_encoding=UTF8");
      assertThat(sending).isNotDone();
    }
    assertThat(sending).succeedsWithin(Duration.ofSeconds(30));
  }

  @Test
  void rowsWaitForASlowReaderWhoCanStillCancel() throws IOException {
    try (WireClient client = WireClient.of(SERVER)) {
      client.send(query(MANY_ROWS));
      client.read();
      soon().during(Duration.ofMillis(500)).until(() -> SERVER.accio().running().size() == 1);
      client.cancel();
      awaitRunning(SERVER, 0);

      assertThat(client.untilReady()).hasSizeLessThan(50_000).endsWith("ERROR 57014", "Ready I");
    }
  }

  @Test
  void aTerminatedSessionIsToldWhyWhateverItDoes() throws IOException {
    try (WireClient idle = WireClient.of(SERVER);
        WireClient busy = WireClient.of(SERVER);
        WireClient notReading = WireClient.of(SERVER)) {
      busy.send(query(LONG_QUERY));
      notReading.send(query(MANY_ROWS));
      awaitRunning(SERVER, 2);
      AccioException reason = new AccioException(ErrorCode.TERMINATED, "Go.");
      SERVER.accio().activity().sessions().forEach(session -> session.terminate(reason));

      assertThat(idle.untilClosed()).containsExactly("FATAL 57P01");
      assertThat(busy.untilClosed()).containsExactly("FATAL 57P01");
      nothingIsLeft();
    }
  }

  @Test
  void closingLetsStatementsAndTransactionsFinish() throws IOException, SQLException {
    TestServer.source().execute("CREATE TABLE slow AS SELECT 7 AS n");
    try (TestServer server =
            TestServer.start(PG, usual -> usual.withDrainTime(Duration.ofMinutes(5)));
        WireClient idle = WireClient.of(server);
        WireClient subscriber = WireClient.of(server);
        WireClient writer = WireClient.of(server);
        WireClient reader = WireClient.of(server);
        Connection blocker = TestServer.source().connect();
        Statement lock = blocker.createStatement()) {
      idle.query("CREATE TABLE t (n int)");
      idle.query("CREATE MATERIALIZED VIEW v AS SELECT n FROM t WHERE n < 0");
      idle.query("SELECT n FROM pg.slow");
      subscriber.send(query("SUBSCRIBE v"));
      subscriber.read();
      writer.query("BEGIN; INSERT INTO t VALUES (1)");
      lock.execute("BEGIN; LOCK slow");
      reader.send(query("SELECT n FROM pg.slow"));
      awaitRunning(server, 2);

      CompletableFuture<Void> closed = CompletableFuture.runAsync(server.server()::close);
      assertThat(idle.untilClosed()).containsExactly("FATAL 57P01");
      assertThat(subscriber.untilClosed()).containsExactly("FATAL 57P01");
      assertThatThrownBy(() -> new WireClient(server.port())).isInstanceOf(ConnectException.class);
      writer.send(query("COMMIT"));
      assertThat(writer.untilClosed()).containsExactly("COMMIT", "Ready I", "FATAL 57P01");
      lock.execute("COMMIT");
      assertThat(reader.untilClosed()).endsWith("Row [7]", "SELECT 1", "Ready I", "FATAL 57P01");
      assertThat(closed).succeedsWithin(Duration.ofSeconds(30));
    }
  }

  @Test
  void closingCancelsWhatOutlastsItsTime() throws IOException {
    try (TestServer server =
            TestServer.start(PG, usual -> usual.withDrainTime(Duration.ofMillis(50)));
        WireClient client = WireClient.of(server)) {
      client.send(query(LONG_QUERY));
      awaitRunning(server, 1);
      server.server().close();

      assertThat(server.accio().running()).isEmpty();
      assertThat(server.accio().activity().sessions()).isEmpty();
      assertThat(client.untilClosed()).containsExactly("FATAL 57P01");
    }
  }

  private static void sendUntilClosed(WireClient client, byte[] message) {
    try {
      for (int i = 0; i < 100; i++) {
        client.send(message);
      }
    } catch (IOException expected) {
      return;
    }
    throw new AssertionError("The server took 100 MB while it ran a statement.");
  }
}
