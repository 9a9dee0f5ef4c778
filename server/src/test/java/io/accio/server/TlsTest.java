package io.accio.server;

import static io.accio.server.TestServer.PASSWORD;
import static io.accio.server.TestServer.USER;
import static io.accio.server.Wire.VERSION_3;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.accio.config.Configuration;
import io.accio.config.ListenAddress;
import io.accio.config.ServerConfig;
import io.accio.server.login.SelfSignedCertificate;
import io.accio.workload.server.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
  private static final Configuration NO_SOURCES = Configuration.ofUrls(Map.of());

  /** It listens on every address, and is reached through loopback. */
  private static final TestServer PUBLIC =
      TestServer.start(NO_SOURCES, usual -> usual.withListen(new ListenAddress("0.0.0.0", 0)));

  private static final Path CERTIFICATE = PUBLIC.folder().resolve("server.crt");

  @TempDir Path folder;

  @AfterAll
  static void stop() {
    PUBLIC.close();
  }

  @Test
  void clientsVerifyTheCertificateThatItMakes() throws SQLException {
    assertThat(verifiedQuery(PUBLIC, CERTIFICATE)).isEqualTo("1\n");
    try (Connection connection =
        PUBLIC.connect(
            "sslmode=verify-full", "channelBinding=require", "sslrootcert=" + CERTIFICATE)) {
      assertThat(connection.isValid(10)).isTrue();
    }
  }

  @Test
  void keepsItsKeyAndOnlyForItsOwner() throws IOException {
    Path key = PUBLIC.folder().resolve("server.key");
    String made = Files.readString(key);
    PUBLIC.server().reconfigure(ServerConfig.DEFAULT);

    assertThat(key).hasContent(made);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
        .isEqualTo("rw-------");
  }

  @Test
  void anAddressBeyondLoopbackDemandsTls() throws IOException {
    try (WireClient client = new WireClient(PUBLIC.port())) {
      assertThat(client.logIn(USER, PASSWORD)).containsExactly("FATAL 28000");
    }
  }

  @Test
  void plainTextBehindTheRequestIsNotActedOn() throws IOException {
    try (WireClient client = new WireClient(PUBLIC.port())) {
      client.send(Wire.TLS_REQUEST, Wire.startup(VERSION_3, "user", USER));

      assertThat(client.untilClosed()).containsExactly("FATAL 08P01");
    }
  }

  @Test
  void channelBindingShowsAnInterception() throws IOException {
    String header = "p=tls-server-end-point,,";
    try (WireClient client = askedForPassword()) {
      byte[] ofAnotherCertificate = Bytes.concat(header.getBytes(UTF_8), new byte[32]);
      Reply challenge = client.challenge("SCRAM-SHA-256-PLUS", header);
      assertThat(client.prove(PASSWORD, challenge, ofAnotherCertificate))
          .containsExactly("FATAL 28000");
    }
    try (WireClient client = askedForPassword()) {
      assertThat(client.challenge("SCRAM-SHA-256", "y,,")).hasToString("FATAL 28000");
    }
    try (WireClient client = askedForPassword()) {
      assertThat(client.challenge("SCRAM-SHA-256-PLUS", "n,,")).hasToString("FATAL 08P01");
    }
  }

  @Test
  void aCancelRequestMayBeEncrypted() throws IOException {
    try (WireClient client = new WireClient(PUBLIC.port());
        WireClient other = new WireClient(PUBLIC.port())) {
      client.startTls(CERTIFICATE);
      client.logIn(USER, PASSWORD);
      client.send(Wire.query(InterruptionTest.LONG_QUERY));
      InterruptionTest.awaitRunning(PUBLIC, 1);
      other.startTls(CERTIFICATE);
      other.send(client.cancelRequest());

      assertThat(client.untilReady()).endsWith("ERROR 57014", "Ready I");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rsa:2048", "ec -pkeyopt ec_paramgen_curve:secp384r1"})
  void takesTheUsersCertificateWithEitherFormOfKey(String kind) {
    openssl(
        "req -x509 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -out own.crt"
            + " -keyout new.key -newkey "
            + kind);
    openssl("pkey -in new.key -traditional -out old.key");
    Path certificate = folder.resolve("own.crt");
    ServerConfig.Tls first = SelfSignedCertificate.in(folder, "localhost");
    try (TestServer server = TestServer.start(NO_SOURCES, usual -> usual.withTls(first))) {
      assertThat(verifiedQuery(server, certificate)).contains("certificate verify failed");
      for (String key : List.of("new.key", "old.key")) {
        server.server().reconfigure(with(certificate, folder.resolve(key)));
        assertThat(verifiedQuery(server, certificate)).isEqualTo("1\n");
      }
    }
  }

  @Test
  void unusableFilesAreRefusedAndChangeNothing() {
    ServerConfig.Tls other = SelfSignedCertificate.in(folder, "localhost");
    openssl("pkey -in server.key -aes256 -passout pass:secret -out locked.key");
    Server server = PUBLIC.server();

    assertThatThrownBy(() -> server.reconfigure(with(CERTIFICATE, other.key())))
        .hasMessageContaining("is not the key of");
    assertThatThrownBy(() -> server.reconfigure(with(other.key(), other.key())))
        .hasMessageContaining("holds no certificate");
    assertThatThrownBy(() -> server.reconfigure(with(CERTIFICATE, folder.resolve("locked.key"))))
        .hasMessageContaining("passphrase");
    assertThatThrownBy(() -> server.reconfigure(with(CERTIFICATE, folder.resolve("none"))))
        .hasMessageContaining("no such file");
    assertThat(verifiedQuery(PUBLIC, CERTIFICATE)).isEqualTo("1\n");
  }

  private static ServerConfig with(Path certificate, Path key) {
    return ServerConfig.DEFAULT.withTls(new ServerConfig.Tls(certificate, key));
  }

  private static WireClient askedForPassword() throws IOException {
    WireClient client = new WireClient(PUBLIC.port());
    client.startTls(CERTIFICATE);
    client.send(Wire.startup(VERSION_3, "user", USER));
    assertThat(client.read().challenge()).startsWith("SCRAM-SHA-256-PLUS\0SCRAM-SHA-256\0");
    return client;
  }

  private static String verifiedQuery(TestServer server, Path certificate) {
    return server
        .psql(
            "SELECT 1",
            "-d",
            "sslmode=verify-full channel_binding=require sslrootcert=" + certificate)
        .text();
  }

  private void openssl(String arguments) {
    Programs.run(folder, List.of(("openssl " + arguments).split(" ")));
  }
}
