package io.accio.server;

import io.accio.config.AccioException;
import io.accio.config.DaemonThreads;
import io.accio.config.ErrorCode;
import io.accio.config.ListenAddress;
import io.accio.config.ServerConfig;
import io.accio.engine.Accio;
import io.accio.engine.access.Users;
import io.accio.server.login.Login;
import io.accio.server.login.SelfSignedCertificate;
import io.accio.server.login.TlsIdentity;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;

/**
 * Serves one {@link Accio} to PostgreSQL's clients. A few event loops move the bytes, and each
 * connection has a thread of its own for everything that can wait.
 */
public final class Server implements AutoCloseable {
  private static final int MOST_EVENT_LOOPS = 4;
  private static final WriteBufferWaterMark UNSENT_BYTES =
      new WriteBufferWaterMark(128 * 1024, 256 * 1024);

  /** The system would take two hours to notice that a client's machine has vanished. */
  private static final int KEEPALIVE_SECONDS = 60;

  /**
   * What the server has seen.
   *
   * @param connections how many clients are logged in now
   * @param failedLogins those with a wrong password or an unknown user
   * @param refusedConnections those beyond the limit on connections
   */
  public record Statistics(
      int connections, long logins, long failedLogins, long refusedConnections) {}

  private final ListenAddress requested;
  private final boolean requiresTls;
  private final Path certificateFolder;
  private final Connections connections;
  private final EventLoopGroup loops;
  private final Channel listener;
  private final int port;
  private volatile ServerConfig config;
  private volatile Login.Policy policy;

  private Server(Accio accio, ServerConfig config, Path certificateFolder) {
    InetSocketAddress address = config.listen().resolve();
    this.requested = config.listen();
    this.requiresTls = !address.getAddress().isLoopbackAddress();
    this.certificateFolder = certificateFolder;
    this.config = config;
    this.policy = policyOf(config);
    // A damaged file of users shows now, and not at the first login.
    accio.users().hasPassword(Users.FIRST);
    this.connections = new Connections(accio);
    this.loops =
        new MultiThreadIoEventLoopGroup(
            Math.min(MOST_EVENT_LOOPS, Runtime.getRuntime().availableProcessors()),
            DaemonThreads.named("accio-network"),
            NioIoHandler.newFactory());
    ChannelFuture bound = bootstrap().bind(address).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      stopLoops();
      throw new AccioException(
              ErrorCode.CONFIGURATION,
              "Cannot listen on " + requested + ": " + bound.cause().getMessage() + ".",
              bound.cause())
          .withHint("Choose another address with --listen, or stop the program that has this one.");
    }
    this.listener = bound.channel();
    this.port = ((InetSocketAddress) listener.localAddress()).getPort();
  }

  /**
   * Returns once it listens. The caller closes the server before its {@code accio}.
   *
   * @param certificateFolder where it keeps the certificate that it makes if it needs one
   */
  public static Server start(Accio accio, ServerConfig config, Path certificateFolder) {
    return new Server(accio, config, certificateFolder);
  }

  /** Where it listens, with the port that it was given if it asked for any. */
  public ListenAddress address() {
    return requested.withPort(port);
  }

  /** Whether it refuses clients without TLS, as it does on any address but loopback. */
  public boolean requiresTls() {
    return requiresTls;
  }

  public Statistics statistics() {
    return connections.statistics();
  }

  /**
   * Gives later connections new limits, and reads the certificate again. The address stays. If it
   * fails, nothing has changed.
   */
  public void reconfigure(ServerConfig next) {
    reconfigure(next, () -> {});
  }

  /** Likewise, together with another change, so that neither is made if either fails. */
  public void reconfigure(ServerConfig next, Runnable otherChange) {
    Login.Policy checked = policyOf(next);
    otherChange.run();
    policy = checked;
    config = next;
  }

  /**
   * Stops listening, and lets statements and transactions finish for the configured time. Then it
   * cancels the rest, and returns when their sessions are closed.
   */
  @Override
  public synchronized void close() {
    if (!loops.isShuttingDown()) {
      listener.close().awaitUninterruptibly();
      connections.drain(config.drainTime());
      stopLoops();
    }
  }

  private Login.Policy policyOf(ServerConfig wanted) {
    ServerConfig.Tls files =
        wanted.tls() == null && requiresTls
            ? SelfSignedCertificate.in(certificateFolder, requested.host())
            : wanted.tls();
    return new Login.Policy(
        files == null ? null : TlsIdentity.read(files), requiresTls, wanted.limits());
  }

  private ServerBootstrap bootstrap() {
    return new ServerBootstrap()
        .group(loops)
        .channel(NioServerSocketChannel.class)
        .option(ChannelOption.SO_REUSEADDR, true)
        .childOption(ChannelOption.TCP_NODELAY, true)
        .childOption(ChannelOption.SO_KEEPALIVE, true)
        .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
        .childHandler(
            new ChannelInitializer<SocketChannel>() {
              @Override
              protected void initChannel(SocketChannel channel) {
                // Not as a child option, which warns of each connection where it is unsupported.
                channel
                    .config()
                    .setOption(
                        NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), KEEPALIVE_SECONDS);
                connections.accept(channel, policy);
              }
            });
  }

  private void stopLoops() {
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
