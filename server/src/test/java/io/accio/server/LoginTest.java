package io.accio.server;

import static io.accio.server.TestServer.PASSWORD;
import static io.accio.server.TestServer.USER;
import static io.accio.server.Wire.VERSION_3;
import static io.accio.server.Wire.startup;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.accio.config.Configuration;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginTest {
  private static final TestServer SERVER = TestServer.start(Configuration.ofUrls(Map.of()));

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  @Test
  void reportsSettingsAndAKeyAfterThePassword() throws IOException {
    assertThat(logIn())
        .startsWith("Authentication 12", "Authentication 0")
        .contains(
            "client_encoding=UTF8",
            "server_encoding=UTF8",
            "integer_datetimes=on",
            "standard_conforming_strings=on",
            "is_superuser=on",
            "session_authorization=accio")
        .anyMatch(reply -> reply.startsWith("server_version=15"))
        .endsWith("K", "Ready I");
  }

  @Test
  void anUnknownUserLooksLikeAWrongPassword() throws IOException {
    assertThat(attempt("nobody")).isEqualTo(attempt("nobody"));
    assertThat(attempt("nobody").toString().replaceAll("nobody|s=[^,]{24},", ""))
        .isEqualTo(attempt(USER).toString().replaceAll(USER + "|s=[^,]{24},", ""))
        .contains("FATAL 28P01");
  }

  @Test
  void aPasswordThatIsChangedDuringTheExchangeNoLongerFits() throws IOException {
    try (TestServer own = TestServer.start(Configuration.ofUrls(Map.of()));
        WireClient client = new WireClient(own.port())) {
      client.send(startup(VERSION_3, "user", USER));
      client.read();
      Reply challenge = client.challenge("SCRAM-SHA-256", "n,,");
      own.accio().users().setFirstPassword("another");

      assertThat(client.prove(PASSWORD, challenge, "n,,".getBytes(UTF_8))).endsWith("FATAL 28P01");
    }
  }

  @Test
  void takesSettingsFromOptionsAndParameters() throws IOException {
    try (WireClient client = new WireClient(SERVER.port())) {
      String options =
          " -c application_name=a\\ b\\\\ -ctimezone=Asia/Tokyo  --statement-timeout=5s";
      assertThat(client.logIn(USER, PASSWORD, "TimeZone", "Europe/Paris", "options", options))
          .contains("application_name=a b\\", "TimeZone=Europe/Paris");

      assertThat(client.query("SET statement_timeout = 0; RESET ALL; SHOW statement_timeout"))
          .contains("Row [5s]");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "database, other, 3D000",
    "options, -F, 42601",
    "options, -c, 42601",
    "no_such_setting, 1, 42704",
    "statement_timeout, soon, 22023",
    "replication, database, 0A000"
  })
  void refusesWhatItCannotGive(String name, String value, String sqlState) throws IOException {
    assertThat(logIn(name, value)).endsWith("Authentication 0", "FATAL " + sqlState);
  }

  @Test
  void declinesEachEncryptionOnce() throws IOException {
    try (WireClient client = new WireClient(SERVER.port())) {
      client.send(Wire.GSS_REQUEST, Wire.TLS_REQUEST);
      assertThat(List.of(client.readByte(), client.readByte())).containsOnly('N');
      assertThat(client.logIn(USER, PASSWORD)).endsWith("Ready I");
    }
    try (WireClient client = new WireClient(SERVER.port())) {
      client.send(Wire.TLS_REQUEST, Wire.TLS_REQUEST);
      assertThat(client.readByte()).isEqualTo('N');
      assertThat(client.untilClosed()).containsExactly("FATAL 0A000");
    }
  }

  @Test
  void negotiatesANewerProtocolDown() throws IOException {
    assertThat(replies(startup(VERSION_3 + 2, "user", USER), Wire.TERMINATE))
        .startsWith("Version 196608 []", "Authentication 10");
    assertThat(replies(startup(VERSION_3, "user", USER, "_pq_.zip", "on"), Wire.TERMINATE))
        .startsWith("Version 196608 [_pq_.zip]", "Authentication 10");
    assertThat(replies(startup(4 << 16, "user", USER))).containsExactly("FATAL 0A000");
  }

  @Test
  void runsNothingBeforeThePassword() throws IOException {
    assertThat(replies(startup(VERSION_3, "user", USER), Wire.query("SELECT 1")))
        .containsExactly("Authentication 10", "FATAL 08P01");
    assertThat(replies(startup(VERSION_3, "user", USER), Wire.message('p', PASSWORD)))
        .containsExactly("Authentication 10", "FATAL 08P01");
    assertThat(replies(startup(VERSION_3, "database", "accio"))).containsExactly("FATAL 28000");
    assertThat(replies("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8))).containsExactly("FATAL 08P01");
  }

  /** All that the server says to a wrong password, but for its random nonce. */
  private static List<String> attempt(String user) throws IOException {
    try (WireClient client = new WireClient(SERVER.port())) {
      client.send(startup(VERSION_3, "user", user, "database", "unknown"));
      List<String> said = new ArrayList<>(List.of(client.read().challenge()));
      Reply challenge = client.challenge("SCRAM-SHA-256", "n,,");
      said.add(challenge.challenge().replaceFirst("r=[^,]*", ""));
      said.addAll(client.prove("wrong", challenge, "n,,".getBytes(UTF_8)));
      return said;
    }
  }

  private static List<String> logIn(String... parameters) throws IOException {
    try (WireClient client = new WireClient(SERVER.port())) {
      return client.logIn(USER, PASSWORD, parameters);
    }
  }

  private static List<String> replies(byte[]... messages) throws IOException {
    try (WireClient client = new WireClient(SERVER.port())) {
      client.send(messages);
      return client.untilClosed();
    }
  }
}
