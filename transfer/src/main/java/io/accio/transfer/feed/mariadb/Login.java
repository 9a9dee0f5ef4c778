package io.accio.transfer.feed.mariadb;

import com.github.shyiko.mysql.binlog.network.SSLSocketFactory;
import io.accio.config.SourceConfig;
import java.io.IOException;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.Client;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.export.SslMode;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;
import org.mariadb.jdbc.plugin.tls.TlsSocketPluginLoader;

/** The way to the very server of a JDBC connection, as its account and no less securely. */
record Login(
    String host,
    int port,
    String user,
    String password,
    Optional<SSLSocketFactory> tls,
    Duration timeout) {

  static Login like(Connection connection, SourceConfig config) throws SQLException {
    Client client = connection.unwrap(org.mariadb.jdbc.Connection.class).getClient();
    Configuration driver = client.getContext().getConf();
    HostAddress address = client.getHostAddress();
    if (address == null || address.host == null) {
      throw new SQLException("its binary log can be read only over TCP. Put a host in its url.");
    }
    SslMode mode = Objects.requireNonNullElse(address.sslMode, driver.sslMode());
    boolean encrypted =
        Server.query(connection, "SHOW SESSION STATUS LIKE 'Ssl\\_cipher'", row -> row.getString(2))
            .stream()
            .anyMatch(cipher -> !cipher.isEmpty());
    boolean plain = mode == SslMode.DISABLE || (mode == SslMode.ALLOW && !encrypted);
    return new Login(
        address.host,
        address.port,
        Objects.requireNonNullElse(driver.user(), ""),
        Objects.requireNonNullElse(driver.password(), ""),
        plain ? Optional.empty() : Optional.of(tls(client, mode)),
        config.loginTimeout());
  }

  /** Not the password. */
  @Override
  public String toString() {
    return user + "@" + host + ":" + port;
  }

  private static SSLSocketFactory tls(Client client, SslMode mode) throws SQLException {
    Configuration driver = client.getContext().getConf();
    HostAddress address = client.getHostAddress();
    ExceptionFactory errors = client.getExceptionFactory();
    TlsSocketPlugin plugin = TlsSocketPluginLoader.get(driver.tlsSocketType());
    // Given no certificate, the driver takes any and checks it while logging in, which we cannot.
    boolean verifies = mode == SslMode.VERIFY_CA || mode == SslMode.VERIFY_FULL;
    TrustManager[] trust =
        verifies && driver.serverSslCert() == null && driver.trustStore() == null
            ? null
            : plugin.getTrustManager(driver, errors, address);
    javax.net.ssl.SSLSocketFactory sockets =
        TlsSocketPlugin.newSslSocketFactory(plugin.getKeyManager(driver, errors), trust, errors);
    return plain -> {
      try {
        SSLSocket socket =
            (SSLSocket) sockets.createSocket(plain, address.host, address.port, true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm(mode == SslMode.VERIFY_FULL ? "HTTPS" : null);
        socket.setSSLParameters(parameters);
        return socket;
      } catch (IOException e) {
        throw new SocketException(e.getMessage());
      }
    };
  }
}
