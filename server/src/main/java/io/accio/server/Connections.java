package io.accio.server;

import com.google.common.util.concurrent.Uninterruptibles;
import io.accio.config.AccioException;
import io.accio.config.DaemonThreads;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.config.ServerConfig;
import io.accio.engine.Accio;
import io.accio.server.login.FailedLogins;
import io.accio.server.login.Login;
import io.accio.server.protocol.MessageStream;
import io.netty.channel.socket.SocketChannel;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/** The open connections of one server. It admits them within the limits, and ends them. */
final class Connections {
  /** However few may be logged in, cancel requests and refusals still need connections. */
  private static final int LEAST_PENDING = 20;

  /** Kept for superusers, so that one can still get in to end the sessions that fill the server. */
  private static final int MOST_RESERVED = 3;

  /** How long cancelled statements may take to stop, so that a source that hangs holds nobody. */
  private static final Duration STOP_TIME = Duration.ofSeconds(30);

  private final Accio accio;
  private final FailedLogins failedLogins = new FailedLogins();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(DaemonThreads.named("accio-client"));
  private final CountDownLatch drained = new CountDownLatch(1);
  private final Set<ClientConnection> open = new HashSet<>();
  private final Set<ClientConnection> loggedIn = new HashSet<>();
  private boolean draining;
  private long logins;
  private long refusals;

  Connections(Accio accio) {
    this.accio = accio;
  }

  /** Called on the channel's event loop. */
  synchronized void accept(SocketChannel channel, Login.Policy policy) {
    int mostPending = Math.max(LEAST_PENDING, policy.limits().connections());
    if (draining) {
      MessageStream.refuse(channel, shutdown());
    } else if (open.size() - loggedIn.size() >= mostPending) {
      MessageStream.refuse(channel, refusal(mostPending + " other clients are logging in."));
    } else {
      ClientConnection connection = new ClientConnection(accio, this, channel, policy);
      threads.execute(() -> serve(connection));
      open.add(connection);
    }
  }

  /** Fails if there is no room for one more session. */
  synchronized void checkRoom(ServerConfig.Limits limits) {
    if (loggedIn.size() >= limits.connections()) {
      throw refusal("The server has its limit of " + limits.connections() + " connections.");
    }
  }

  synchronized void logIn(
      ClientConnection connection, ServerConfig.Limits limits, boolean isSuperuser) {
    checkRoom(limits);
    int reserved = Math.min(MOST_RESERVED, limits.connections() / 4);
    if (!isSuperuser && loggedIn.size() >= limits.connections() - reserved) {
      throw refusal("The server's remaining connections are reserved for superusers.");
    }
    loggedIn.add(connection);
    logins++;
  }

  synchronized void logOut(ClientConnection connection) {
    loggedIn.remove(connection);
  }

  /** A request with the wrong secret does nothing, and its sender is not told. */
  void cancel(Login.CancelRequest request) {
    all().stream().filter(each -> each.hasKey(request)).forEach(ClientConnection::cancel);
  }

  FailedLogins failedLogins() {
    return failedLogins;
  }

  /** Runs what may wait, for a thread that must not. */
  void inBackground(Runnable work) {
    try {
      threads.execute(work);
    } catch (RejectedExecutionException stopped) {
      EventLog.ignored("A connection was to be interrupted after the server had stopped", stopped);
    }
  }

  synchronized Server.Statistics statistics() {
    return new Server.Statistics(loggedIn.size(), logins, failedLogins.total(), refusals);
  }

  void drain(Duration time) {
    synchronized (this) {
      draining = true;
      noteIfDrained();
    }
    all().forEach(connection -> connection.disconnectWhenIdle(shutdown()));
    if (!Uninterruptibles.awaitUninterruptibly(drained, time)) {
      all().forEach(connection -> connection.disconnect(shutdown()));
      if (!Uninterruptibles.awaitUninterruptibly(drained, STOP_TIME)) {
        EventLog.warn(all().size() + " sessions did not end when they were cancelled");
      }
    }
    threads.shutdown();
  }

  private void serve(ClientConnection connection) {
    try {
      connection.run();
    } finally {
      synchronized (this) {
        open.remove(connection);
        noteIfDrained();
      }
    }
  }

  private void noteIfDrained() {
    if (draining && open.isEmpty()) {
      drained.countDown();
    }
  }

  private synchronized List<ClientConnection> all() {
    return List.copyOf(open);
  }

  private AccioException refusal(String problem) {
    refusals++;
    return new AccioException(ErrorCode.TOO_MANY_CONNECTIONS, problem)
        .withHint("Try again later, or raise the server's maxConnections.");
  }

  private static AccioException shutdown() {
    return new AccioException(ErrorCode.TERMINATED, "The server is shutting down.");
  }
}
