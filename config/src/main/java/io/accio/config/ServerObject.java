package io.accio.config;

import io.accio.config.ServerConfig.Limits;
import io.accio.config.ServerConfig.QueryLog;
import io.accio.config.ServerConfig.Tls;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the keys of the {@code server} object in {@code local.json}. */
final class ServerObject {
  private static final List<String> KEYS =
      List.of(
          "listen",
          "tlsCertificate",
          "tlsKey",
          "maxConnections",
          "maxMessageSize",
          "loginTimeoutSeconds",
          "maxFailedLogins",
          "lockoutSeconds",
          "drainSeconds",
          "queryLog",
          "queryLogSize",
          "metrics");
  private static final int MOST_CLIENTS = 100_000;

  /** PostgreSQL's own limit. */
  private static final long LARGEST_MESSAGE = 1 << 30;

  private ServerObject() {}

  static ServerConfig read(ConfigValue object, Path folder) {
    ConfigObject server = new ConfigObject(object, KEYS);
    ServerConfig usual = ServerConfig.DEFAULT;
    long logBytes =
        server.get("queryLogSize").map(ConfigValue::bytes).orElse(QueryLog.DEFAULT_FILE_BYTES);
    return new ServerConfig(
        server.get("listen").map(ServerObject::address).orElse(usual.listen()),
        tls(server, folder),
        limits(server),
        server.get("drainSeconds").map(ConfigValue::seconds).orElse(usual.drainTime()),
        server
            .get("queryLog")
            .map(file -> file.path(folder, "a file, such as \"queries.log\""))
            .map(file -> new QueryLog(file, logBytes))
            .orElse(null),
        server.get("metrics").map(ServerObject::address).orElse(null));
  }

  private static Limits limits(ConfigObject server) {
    Limits usual = Limits.DEFAULT;
    return new Limits(
        server.get("maxConnections").map(ServerObject::count).orElse(usual.connections()),
        server.get("maxMessageSize").map(ServerObject::messageBytes).orElse(usual.messageBytes()),
        server.get("loginTimeoutSeconds").map(ConfigValue::seconds).orElse(usual.loginTime()),
        server.get("maxFailedLogins").map(ServerObject::count).orElse(usual.failedLogins()),
        server.get("lockoutSeconds").map(ConfigValue::seconds).orElse(usual.lockoutTime()));
  }

  private static @Nullable Tls tls(ConfigObject server, Path folder) {
    Optional<ConfigValue> certificate = server.get("tlsCertificate");
    Optional<ConfigValue> key = server.get("tlsKey");
    if (certificate.isPresent() && key.isPresent()) {
      return new Tls(pemFile(certificate.get(), folder), pemFile(key.get(), folder));
    }
    Optional<ConfigValue> alone = certificate.or(() -> key);
    if (alone.isPresent()) {
      throw alone.get().place().failure("tlsCertificate and tlsKey go together. Set both.");
    }
    return null;
  }

  private static Path pemFile(ConfigValue setting, Path folder) {
    // A key that was pasted in place of its path must not be shown by a later error.
    if (setting.text().contains("-----")) {
      throw setting.place().failure(setting.key() + " must be a file's path, not its contents.");
    }
    return setting.path(folder, "a PEM file");
  }

  private static ListenAddress address(ConfigValue setting) {
    return ListenAddress.parse(setting.text())
        .orElseThrow(() -> setting.mustBe(ListenAddress.FORM));
  }

  private static int count(ConfigValue setting) {
    return (int) setting.count(MOST_CLIENTS);
  }

  private static int messageBytes(ConfigValue setting) {
    if (setting.bytes() > LARGEST_MESSAGE) {
      throw setting.mustBe("a size of 1GiB or less");
    }
    return (int) setting.bytes();
  }
}
