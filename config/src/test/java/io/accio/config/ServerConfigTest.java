package io.accio.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerConfigTest {
  @TempDir Path folder;

  @Test
  void readsEveryKey() throws IOException {
    assertThat(
            read(
                """
                listen: "*:6000", tlsCertificate: "a.crt", tls_key: "keys/a.key",
                maxConnections: 3, maxMessageSize: "2MiB", loginTimeoutSeconds: 4,
                maxFailedLogins: 5, lockoutSeconds: 6, drainSeconds: 7,
                queryLog: "queries.log", queryLogSize: "8MB", metrics: 9187
                """))
        .isEqualTo(
            new ServerConfig(
                new ListenAddress("0.0.0.0", 6000),
                new ServerConfig.Tls(folder.resolve("a.crt"), folder.resolve("keys/a.key")),
                new ServerConfig.Limits(
                    3, 2 << 20, Duration.ofSeconds(4), 5, Duration.ofSeconds(6)),
                Duration.ofSeconds(7),
                new ServerConfig.QueryLog(folder.resolve("queries.log"), 8_000_000),
                ListenAddress.loopback(9187)));
    assertThat(read("")).isEqualTo(ServerConfig.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource({
    "5544, 127.0.0.1:5544",
    ":5544, 127.0.0.1:5544",
    "localhost:0, localhost:0",
    "[::1]:5544, [::1]:5544"
  })
  void readsAnAddress(String typed, String meant) {
    assertThat(ListenAddress.parse(typed).orElseThrow()).hasToString(meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          listen: "localhost"                        | listen must be HOST:PORT
          listen: "::1:5544"                         | listen must be HOST:PORT
          metrics: 70000                             | metrics must be HOST:PORT
          port: 5544                                 | Unknown key "port"
          tlsKey: "a.key"                            | go together
          tlsCertificate: "a", tlsKey: "-----secret" | not its contents
          maxMessageSize: "2GiB"                     | 1GiB or less
          queryLog: "~/queries.log"                  | the path of a file
          """)
  void saysWhatIsWrong(String members, String message) {
    assertThatThrownBy(() -> read(members))
        .hasMessageContaining("local.json")
        .hasMessageContaining(message)
        .hasMessageNotContaining("secret");
  }

  private ServerConfig read(String members) throws IOException {
    Files.writeString(folder.resolve("local.json"), "{server: {" + members + "}}");
    return Configuration.read(folder).local().server();
  }
}
