package io.accio.config;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a server listens.
 *
 * @param host a name or a number, without the brackets of IPv6
 * @param port zero for any that is free
 */
public record ListenAddress(String host, int port) {
  public static final String FORM = "HOST:PORT, such as 127.0.0.1:5544 or [::1]:5544, or a port";

  private static final String LOOPBACK = "127.0.0.1";
  private static final int LAST_PORT = 65_535;
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(?:\\[([\\w:.%]+)]|([\\w.-]+|\\*))?:)?(\\d{1,5})");

  public static ListenAddress loopback(int port) {
    return new ListenAddress(LOOPBACK, port);
  }

  /** A port alone is on loopback, and the host {@code *} is every address, as in PostgreSQL. */
  public static Optional<ListenAddress> parse(String text) {
    Matcher parts = ADDRESS.matcher(text.strip());
    if (!parts.matches() || Integer.parseInt(parts.group(3)) > LAST_PORT) {
      return Optional.empty();
    }
    int port = Integer.parseInt(parts.group(3));
    String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
    return Optional.of(
        host == null
            ? loopback(port)
            : new ListenAddress(host.equals("*") ? "0.0.0.0" : host, port));
  }

  public ListenAddress withPort(int other) {
    return new ListenAddress(host, other);
  }

  /** Looks the host up. */
  public InetSocketAddress resolve() {
    try {
      return new InetSocketAddress(InetAddress.getByName(host), port);
    } catch (UnknownHostException e) {
      throw new AccioException(
              ErrorCode.CONFIGURATION, "Cannot listen on " + this + ": the host is not known.", e)
          .withHint("Give one of this machine's addresses, such as " + LOOPBACK + ".");
    }
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
