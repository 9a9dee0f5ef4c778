package io.accio.server;

import static io.accio.server.InterruptionTest.soon;
import static io.accio.server.TestServer.PASSWORD;
import static io.accio.server.TestServer.USER;
import static io.accio.server.Wire.SYNC;
import static io.accio.server.Wire.VERSION_3;
import static io.accio.server.Wire.bind;
import static io.accio.server.Wire.parse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Closer;
import io.accio.config.Configuration;
import io.accio.config.ServerConfig;
import io.accio.config.ServerConfig.Limits;
import io.accio.engine.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class ServerLimitsTest {
  private static final Duration LONG = Duration.ofMinutes(10);
  private static final int MEGABYTE = 1 << 20;

  @Test
  void connections() throws IOException {
    try (TestServer server = start(new Limits(1, MEGABYTE, LONG, 10, LONG))) {
      try (WireClient late = new WireClient(server.port())) {
        late.send(Wire.startup(VERSION_3, "user", USER));
        late.read();
        Reply challenge = late.challenge("SCRAM-SHA-256", "n,,");
        try (WireClient first = WireClient.of(server)) {
          assertThat(logIn(server, USER, PASSWORD)).containsExactly("FATAL 53300");
          assertThat(late.prove(PASSWORD, challenge, "n,,".getBytes(UTF_8)))
              .endsWith("FATAL 53300");
          first.cancel();
          assertThat(first.ask(Wire.TERMINATE)).isEmpty();
        }
      }
      assertThat(logIn(server, USER, PASSWORD)).endsWith("Ready I");
      assertThat(server.server().statistics().refusedConnections()).isEqualTo(2);
    }
  }

  @Test
  void theLastConnectionsAreForSuperusers() throws IOException {
    try (TestServer server = start(new Limits(4, MEGABYTE, LONG, 10, LONG));
        Session own = server.accio().session();
        Closer clients = Closer.create()) {
      own.execute("CREATE USER ana PASSWORD 'hers'");
      for (int i = 0; i < 3; i++) {
        WireClient client = new WireClient(server.port());
        clients.register(client::close);
        assertThat(client.logIn("ana", "hers", "database", "accio")).endsWith("Ready I");
      }

      try (WireClient fourth = new WireClient(server.port())) {
        assertThat(fourth.logIn("ana", "hers", "database", "accio")).endsWith("FATAL 53300");
      }
      assertThat(logIn(server, USER, PASSWORD)).endsWith("Ready I");
    }
  }

  @Test
  void connectionsThatHaveNotLoggedIn() throws IOException {
    try (TestServer server = start(new Limits(1, MEGABYTE, LONG, 10, LONG))) {
      try (Closer silent = Closer.create()) {
        for (int i = 0; i < 20; i++) {
          WireClient client = new WireClient(server.port());
          silent.register(client::close);
          client.send(Wire.TLS_REQUEST);
          assertThat(client.readByte()).isEqualTo('N');
        }
        try (WireClient extra = new WireClient(server.port())) {
          assertThat(extra.untilClosed()).containsExactly("FATAL 53300");
        }
      }
      soon().ignoreExceptions().until(() -> logIn(server, USER, PASSWORD).contains("Ready I"));
    }
  }

  @Test
  void loginTime() throws IOException {
    try (TestServer server = start(new Limits(5, MEGABYTE, Duration.ofSeconds(2), 10, LONG));
        WireClient loggedIn = WireClient.of(server);
        WireClient silent = new WireClient(server.port());
        WireClient halfway = new WireClient(server.port())) {
      halfway.send(Wire.startup(VERSION_3, "user", USER), new byte[] {'p', 0});

      assertThat(silent.untilClosed()).containsExactly("FATAL 57014");
      assertThat(halfway.untilClosed()).containsExactly("Authentication 10", "FATAL 57014");
      assertThat(loggedIn.ask(SYNC)).containsExactly("Ready I");
    }
  }

  @Test
  void failedLoginsShutOutOneUserAndThenTheAddress() throws IOException {
    try (TestServer server = start(new Limits(5, MEGABYTE, LONG, 2, LONG))) {
      assertThat(logIn(server, "user0", "guess")).containsExactly("FATAL 28P01");
      assertThat(logIn(server, "user0", "guess")).containsExactly("FATAL 28P01");
      assertThat(logIn(server, "user0", "guess")).containsExactly("FATAL 28000");
      for (int i = 2; i < 20; i++) {
        assertThat(logIn(server, USER, PASSWORD)).endsWith("Ready I");
        assertThat(logIn(server, "user" + i, "guess")).containsExactly("FATAL 28P01");
        soon().until(() -> server.server().statistics().connections() == 0);
      }
      assertThat(logIn(server, USER, PASSWORD)).containsExactly("FATAL 28000");
      assertThat(server.server().statistics().failedLogins()).isEqualTo(20);
    }
  }

  @Test
  void aLockoutAlsoStopsExchangesUnderWayAndThenEnds() throws IOException {
    try (TestServer server = start(new Limits(5, MEGABYTE, LONG, 1, Duration.ofSeconds(2)));
        WireClient parallel = new WireClient(server.port())) {
      parallel.send(Wire.startup(VERSION_3, "user", USER));
      parallel.read();
      Reply challenge = parallel.challenge("SCRAM-SHA-256", "n,,");
      logIn(server, USER, "guess");

      assertThat(parallel.prove(PASSWORD, challenge, "n,,".getBytes(UTF_8)))
          .containsExactly("FATAL 28000");
      soon().until(() -> logIn(server, USER, PASSWORD).contains("Ready I"));
    }
  }

  @Test
  void messageSize() throws IOException {
    try (TestServer server = start(new Limits(5, MEGABYTE, LONG, 10, LONG));
        WireClient client = WireClient.of(server);
        WireClient stranger = new WireClient(server.port())) {
      assertThat(client.query(" ".repeat(MEGABYTE - 5))).containsExactly("Empty", "Ready I");
      assertThat(client.query(" ".repeat(MEGABYTE - 4))).containsExactly("FATAL 54000");
      assertThat(stranger.logIn(USER, PASSWORD, "application_name", "x".repeat(10_000)))
          .containsExactly("FATAL 08P01");
    }
  }

  @Test
  void preparedStatementsAndPortals() throws IOException {
    String large = "x".repeat(MEGABYTE);
    try (WireClient client = WireClient.of(TestServer.shared())) {
      assertRefusesOneOf(client, 20_000, i -> parse("s" + i, ""));
      client.query("DEALLOCATE ALL");
      assertRefusesOneOf(client, 100, i -> parse("s" + i, "SET application_name = a --" + large));
      client.query("DEALLOCATE ALL");
      client.ask(parse("s", "SELECT $1"), SYNC);
      assertRefusesOneOf(client, 2000, i -> bind("p" + i, "s", ""));
      assertRefusesOneOf(client, 100, i -> bind("p" + i, "s", large));
      assertThat(client.ask(bind("p", "s", large), SYNC)).containsExactly("Bound", "Ready I");
    }
  }

  @Test
  void aPortalCannotReadItself() throws IOException {
    try (WireClient client = WireClient.of(TestServer.shared())) {
      assertThat(client.ask(parse("", "FETCH 1 p"), bind("p", ""), bind("", ""), SYNC))
          .containsExactly("Parsed", "Bound", "ERROR 0A000", "Ready I");
    }
  }

  @Test
  void aPortThatIsTaken() {
    Server running = TestServer.shared().server();
    assertThatThrownBy(
            () ->
                Server.start(
                    TestServer.shared().accio(),
                    ServerConfig.DEFAULT.withListen(running.address()),
                    TestServer.shared().folder()))
        .hasMessageStartingWith("Cannot listen on " + running.address());
  }

  private static void assertRefusesOneOf(WireClient client, int count, IntFunction<byte[]> message)
      throws IOException {
    for (int i = 0; i < count; i++) {
      client.send(message.apply(i));
    }
    assertThat(client.ask(SYNC)).endsWith("ERROR 54000", "Ready I");
  }

  private static List<String> logIn(TestServer server, String user, String password)
      throws IOException {
    try (WireClient client = new WireClient(server.port())) {
      return client.logIn(user, password);
    }
  }

  private static TestServer start(Limits limits) {
    return TestServer.start(Configuration.ofUrls(Map.of()), usual -> usual.withLimits(limits));
  }
}
