package io.accio.server.login;

import static io.accio.server.protocol.FrontendMessage.violation;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.ServerConfig;
import io.accio.engine.access.ScramVerifier;
import io.accio.server.protocol.BackendMessages;
import io.accio.server.protocol.FrontendMessage;
import io.accio.server.protocol.MessageStream;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** The start of one connection, up to the proof of its user's password. Any failure ends it. */
public final class Login {
  private static final int VERSION_3_0 = 3 << 16;
  private static final int CANCEL_REQUEST = 1234 << 16 | 5678;
  private static final int TLS_REQUEST = 1234 << 16 | 5679;
  private static final int GSS_REQUEST = 1234 << 16 | 5680;

  /** What a connection was opened for. */
  public sealed interface Request permits StartupMessage, CancelRequest {}

  /** Asks to stop what another connection is doing. */
  public record CancelRequest(int sessionId, int secret) implements Request {}

  /**
   * The server's rules for logging in.
   *
   * @param tls null if the server does not offer it
   */
  public record Policy(
      @Nullable TlsIdentity tls, boolean requiresTls, ServerConfig.Limits limits) {}

  private final MessageStream stream;
  private final InetAddress client;
  private final Policy policy;
  private @Nullable TlsIdentity encryption;

  public Login(MessageStream stream, InetAddress client, Policy policy) {
    this.stream = stream;
    this.client = client;
    this.policy = policy;
  }

  /** Settles the encryption and the protocol's version on the way. */
  public Request readRequest() {
    boolean mayAskForTls = true;
    boolean mayAskForGss = true;
    while (true) {
      FrontendMessage message = stream.readStartup();
      int code = message.int32();
      if (code == CANCEL_REQUEST) {
        // Most clients send it in the clear, even if their session is encrypted.
        CancelRequest cancel = new CancelRequest(message.int32(), message.int32());
        message.end();
        return cancel;
      } else if (code == TLS_REQUEST && mayAskForTls) {
        message.end();
        answerEncryptionRequest(policy.tls());
        mayAskForTls = false;
      } else if (code == GSS_REQUEST && mayAskForGss && encryption == null) {
        message.end();
        answerEncryptionRequest(null);
        mayAskForGss = false;
      } else {
        return readStartup(code, message);
      }
    }
  }

  /** Returns only if the client knows the user's password. */
  public void authenticate(String user, ScramVerifier verifier, FailedLogins failures) {
    failures.check(client, user, policy.limits());
    ScramExchange scram =
        new ScramExchange(
            verifier, encryption == null ? null : encryption.channelBinding().orElse(null));
    stream.send(BackendMessages.authenticationSasl(scram.mechanisms()));
    FrontendMessage first = awaitResponse();
    String mechanism = first.string();
    String clientFirst = new String(first.bytes(first.int32()), UTF_8);
    first.end();
    stream.send(
        BackendMessages.authenticationSaslContinue(scram.challenge(mechanism, clientFirst)));
    String clientFinal = new String(awaitResponse().rest(), UTF_8);
    if (!failures.attempt(client, user, policy.limits(), () -> scram.verify(clientFinal))) {
      throw wrongPassword(user);
    }
    stream.send(BackendMessages.authenticationSaslFinal(scram.signature()));
    stream.send(BackendMessages.AUTHENTICATION_OK);
  }

  /** It has PostgreSQL's words, by which some clients know to ask for a password again. */
  public static AccioException wrongPassword(String user) {
    return new AccioException(
        ErrorCode.INVALID_PASSWORD, "password authentication failed for user \"" + user + "\"");
  }

  private void answerEncryptionRequest(@Nullable TlsIdentity offered) {
    if (offered == null) {
      stream.output().writeByte('N');
      stream.flush();
    } else {
      stream.startTls(offered.context());
      encryption = offered;
    }
  }

  private StartupMessage readStartup(int version, FrontendMessage message) {
    if (version >>> 16 != VERSION_3_0 >>> 16) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED,
          "The protocol %s.%s is not supported: the server speaks 3.0."
              .formatted(version >>> 16, version & 0xffff));
    }
    StartupMessage startup = StartupMessage.read(message);
    if (version != VERSION_3_0 || !startup.extensions().isEmpty()) {
      stream.send(BackendMessages.negotiateProtocolVersion(VERSION_3_0, startup.extensions()));
    }
    if (policy.requiresTls() && encryption == null) {
      throw new AccioException(ErrorCode.INVALID_AUTHORIZATION, "This server requires TLS.")
          .withHint("Connect with sslmode=require.");
    }
    return startup;
  }

  private FrontendMessage awaitResponse() {
    stream.flush();
    FrontendMessage response = stream.read();
    if (response.type() != 'p') {
      throw violation("The client gave no password.");
    }
    return response;
  }
}
