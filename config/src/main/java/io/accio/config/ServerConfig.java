package io.accio.config;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The server, as the {@code server} object of {@code local.json} describes it.
 *
 * @param tls the user's own certificate; null if there is none
 * @param drainTime how long a stopping server waits for statements and transactions to end
 * @param queryLog null for none
 * @param metrics where metrics and the health check are served; null for nowhere
 */
public record ServerConfig(
    ListenAddress listen,
    @Nullable Tls tls,
    Limits limits,
    Duration drainTime,
    @Nullable QueryLog queryLog,
    @Nullable ListenAddress metrics) {
  public static final ServerConfig DEFAULT =
      new ServerConfig(
          ListenAddress.loopback(5544), null, Limits.DEFAULT, Duration.ofSeconds(20), null, null);

  /** Two PEM files: a certificate with its chain, and its private key. */
  public record Tls(Path certificate, Path key) {}

  /**
   * What clients may take.
   *
   * @param connections how many clients may be logged in at once
   * @param messageBytes the largest message that a client may send
   * @param loginTime how long a connection may take to log in
   * @param failedLogins how often logins from one address may fail within {@code lockoutTime}
   * @param lockoutTime how long that address is then refused
   */
  public record Limits(
      int connections,
      int messageBytes,
      Duration loginTime,
      int failedLogins,
      Duration lockoutTime) {
    public static final Limits DEFAULT =
        new Limits(250, 16 << 20, Duration.ofSeconds(30), 10, Duration.ofMinutes(1));
  }

  /**
   * The file that gets a line for each statement.
   *
   * @param fileBytes the size at which the file is rotated
   */
  public record QueryLog(Path file, long fileBytes) {
    public static final long DEFAULT_FILE_BYTES = 100_000_000;
  }

  public ServerConfig withListen(ListenAddress address) {
    return new ServerConfig(address, tls, limits, drainTime, queryLog, metrics);
  }

  public ServerConfig withTls(Tls files) {
    return new ServerConfig(listen, files, limits, drainTime, queryLog, metrics);
  }

  public ServerConfig withLimits(Limits other) {
    return new ServerConfig(listen, tls, other, drainTime, queryLog, metrics);
  }

  public ServerConfig withDrainTime(Duration time) {
    return new ServerConfig(listen, tls, limits, time, queryLog, metrics);
  }
}
