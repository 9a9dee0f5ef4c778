package io.accio.server;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.engine.Accio;
import io.accio.engine.Session;
import io.accio.engine.access.ScramVerifier;
import io.accio.engine.activity.RemoteClient;
import io.accio.server.copy.CopyStream;
import io.accio.server.login.Login;
import io.accio.server.login.StartupMessage;
import io.accio.server.protocol.BackendMessages;
import io.accio.server.protocol.Interrupts;
import io.accio.server.protocol.MessageStream;
import io.netty.channel.socket.SocketChannel;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The life of one connection, from its first byte to the end of its session. */
final class ClientConnection implements RemoteClient {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Accio accio;
  private final Connections connections;
  private final Login.Policy policy;
  private final InetSocketAddress address;
  private final Interrupts interrupts;
  private final MessageStream stream;
  private final Future<?> loginTimer;
  private volatile Login.@Nullable CancelRequest key;
  private volatile @Nullable Backend backend;

  ClientConnection(
      Accio accio, Connections connections, SocketChannel channel, Login.Policy policy) {
    this.accio = accio;
    this.connections = connections;
    this.policy = policy;
    this.address = channel.remoteAddress();
    this.interrupts = new Interrupts(connections::inBackground);
    this.stream = new MessageStream(channel, interrupts);
    Duration limit = policy.limits().loginTime();
    this.loginTimer =
        channel
            .eventLoop()
            .schedule(() -> disconnect(tooSlow(limit)), limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Returns when the connection is closed. */
  void run() {
    try (stream) {
      try {
        converse();
      } catch (RuntimeException | Error e) {
        AccioException failure = Backend.failure(e);
        EventLog.ignored("The connection from " + address + " has ended", failure);
        stream.send(BackendMessages.fatal(failure));
      } finally {
        loginTimer.cancel(false);
        connections.logOut(this);
      }
    }
  }

  boolean hasKey(Login.CancelRequest request) {
    return request.equals(key);
  }

  void disconnectWhenIdle(AccioException reason) {
    interrupts.terminateWhenIdle(reason);
  }

  @Override
  public InetSocketAddress address() {
    return address;
  }

  @Override
  public boolean isBusy() {
    Backend serving = backend;
    return serving != null && serving.isAnswering();
  }

  @Override
  public void cancel() {
    interrupts.cancel();
  }

  @Override
  public void disconnect(AccioException reason) {
    interrupts.terminate(reason);
  }

  private void converse() {
    Login login = new Login(stream, address.getAddress(), policy);
    Login.Request request = login.readRequest();
    if (request instanceof Login.CancelRequest cancel) {
      connections.cancel(cancel);
      return;
    }
    StartupMessage startup = (StartupMessage) request;
    connections.checkRoom(policy.limits());
    ScramVerifier verifier = accio.users().verifier(startup.user());
    login.authenticate(startup.user(), verifier, connections.failedLogins());
    startup.checkDatabase();
    try (Session session = accio.session(startup.user(), startup.settings())) {
      session.activity().serve(this);
      // Only now would dropping the user end this session.
      if (!Arrays.equals(
          verifier.storedKey(), accio.users().verifier(startup.user()).storedKey())) {
        throw Login.wrongPassword(startup.user());
      }
      connections.logIn(this, policy.limits(), session.rights().isSuperuser());
      loginTimer.cancel(false);
      serve(session);
    }
  }

  private void serve(Session session) {
    Login.CancelRequest own = new Login.CancelRequest(session.activity().id(), RANDOM.nextInt());
    Backend serving = new Backend(session, stream, interrupts);
    key = own;
    backend = serving;
    session.useCopyClient(
        new CopyStream(session, stream, interrupts, policy.limits().messageBytes()));
    stream.startSession(policy.limits().messageBytes());
    serving.run(BackendMessages.backendKeyData(own.sessionId(), own.secret()));
  }

  private static AccioException tooSlow(Duration limit) {
    return new AccioException(
            ErrorCode.CANCELLED, "The login took longer than " + limit.toMillis() + " ms.")
        .withHint("The server's loginTimeoutSeconds sets this limit.");
  }
}
