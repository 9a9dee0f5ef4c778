package io.accio.server;

import static com.ongres.scram.common.ScramMechanism.SCRAM_SHA_256;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ServerFirstMessage;
import com.ongres.scram.common.StringPreparation;
import com.ongres.scram.common.exception.ScramParseException;
import io.accio.workload.server.Database;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** A client that sends exactly the bytes that it is given, to a test's own server on loopback. */
final class WireClient implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 60_000;
  private static final String NONCE = "abcdefgh";

  /** Stretching a password takes longer than all the rest of a login. */
  private static final Map<String, byte[]> SALTED = new ConcurrentHashMap<>();

  private final int port;
  private Socket socket;
  private DataInputStream in;
  private byte[] cancelRequest = {};
  private int id;

  WireClient(int port) throws IOException {
    this.port = port;
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(PATIENCE_MILLIS);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  /** Logged in as the first user. */
  static WireClient of(TestServer server) throws IOException {
    return of(server.database());
  }

  /** Logged in to Accio or to PostgreSQL. */
  static WireClient of(Database database) throws IOException {
    URI url = URI.create(database.url().substring("jdbc:".length()));
    Map<String, String> login = Splitter.on('&').withKeyValueSeparator('=').split(url.getQuery());
    WireClient client = new WireClient(url.getPort());
    assertThat(
            client.logIn(
                Objects.requireNonNull(login.get("user")),
                Objects.requireNonNull(login.get("password")),
                "database",
                url.getPath().substring(1)))
        .endsWith("Ready I");
    return client;
  }

  /** Gives what follows the password, up to the first ReadyForQuery or the connection's end. */
  List<String> logIn(String user, String password, String... parameters) throws IOException {
    List<String> all = new ArrayList<>(List.of("user", user, "database", "accio"));
    all.addAll(List.of(parameters));
    send(Wire.startup(Wire.VERSION_3, all.toArray(String[]::new)));
    Reply request = read();
    if (request.type() != 'R') {
      return List.of(request.toString());
    } else if (request.toString().equals("Authentication 5")) {
      byte[] salt = new byte[Integer.BYTES];
      request.body().get(Integer.BYTES, salt);
      send(
          Wire.message(
              'p', "md5" + md5(md5((password + user).getBytes(UTF_8)).getBytes(UTF_8), salt)));
      return untilReady();
    }
    return prove(password, challenge("SCRAM-SHA-256", "n,,"), "n,,".getBytes(UTF_8));
  }

  /** The first step of SCRAM. */
  Reply challenge(String mechanism, String header) throws IOException {
    byte[] first = (header + "n=,r=" + NONCE).getBytes(UTF_8);
    send(Wire.message('p', mechanism, first.length, first));
    return read();
  }

  /** The second step of SCRAM, and what follows it. */
  List<String> prove(String password, Reply challenge, byte[] binding) throws IOException {
    ServerFirstMessage first;
    try {
      first = ServerFirstMessage.parseFrom(challenge.challenge(), NONCE);
    } catch (ScramParseException e) {
      throw new AssertionError(e);
    }
    byte[] salted =
        SALTED.computeIfAbsent(
            first.getSalt() + password,
            unused ->
                ScramFunctions.saltedPassword(
                    SCRAM_SHA_256,
                    StringPreparation.POSTGRESQL_PREPARATION,
                    password.toCharArray(),
                    Base64.getDecoder().decode(first.getSalt()),
                    first.getIterationCount()));
    String signed = "c=" + Base64.getEncoder().encodeToString(binding) + ",r=" + first.getNonce();
    byte[] key = ScramFunctions.clientKey(SCRAM_SHA_256, salted);
    byte[] signature =
        ScramFunctions.clientSignature(
            SCRAM_SHA_256,
            ScramFunctions.storedKey(SCRAM_SHA_256, key),
            "n=,r=" + NONCE + "," + challenge.challenge() + "," + signed);
    String proof = Base64.getEncoder().encodeToString(ScramFunctions.clientProof(key, signature));
    send(Wire.message('p', (signed + ",p=" + proof).getBytes(UTF_8)));
    return untilReady();
  }

  /** Asks for TLS, and trusts only this certificate. */
  void startTls(Path certificate) throws IOException {
    send(Wire.TLS_REQUEST);
    assertThat(readByte()).isEqualTo('S');
    JdkSslContext trust =
        (JdkSslContext) SslContextBuilder.forClient().trustManager(certificate.toFile()).build();
    SSLSocket secure =
        (SSLSocket)
            trust.context().getSocketFactory().createSocket(socket, TestServer.HOST, port, true);
    secure.startHandshake();
    socket = secure;
    in = new DataInputStream(new BufferedInputStream(secure.getInputStream()));
  }

  void send(byte[]... messages) throws IOException {
    socket.getOutputStream().write(Bytes.concat(messages));
  }

  /** Tells the server that nothing more will come. */
  void endOutput() throws IOException {
    socket.shutdownOutput();
  }

  /** Sends, and gives the replies up to a ReadyForQuery or the connection's end. */
  List<String> ask(byte[]... messages) throws IOException {
    send(messages);
    return untilReady();
  }

  List<String> query(String sql) throws IOException {
    return ask(Wire.query(sql));
  }

  List<String> untilReady() throws IOException {
    List<String> replies = new ArrayList<>();
    for (Reply reply = next(); reply != null; reply = reply.type() == 'Z' ? null : next()) {
      replies.add(reply.toString());
    }
    return replies;
  }

  List<String> untilClosed() throws IOException {
    List<String> replies = new ArrayList<>();
    for (Reply reply = next(); reply != null; reply = next()) {
      replies.add(reply.toString());
    }
    return replies;
  }

  Reply read() throws IOException {
    return Objects.requireNonNull(next(), "The server has closed the connection.");
  }

  /** The answer to a request for encryption. */
  char readByte() throws IOException {
    return (char) in.readUnsignedByte();
  }

  /** Reads all that comes, whatever it is, until the server closes the connection. */
  byte[] rest() throws IOException {
    return in.readAllBytes();
  }

  /** Waits for a byte or the connection's end. */
  void awaitAnything() throws IOException {
    in.mark(1);
    if (in.read() >= 0) {
      in.reset();
    }
  }

  /** The session's id. */
  int id() {
    return id;
  }

  /** The message that cancels this session's statement. */
  byte[] cancelRequest() {
    return cancelRequest;
  }

  /** Sends a cancel request, and waits until the server has taken it. */
  void cancel() throws IOException {
    try (WireClient other = new WireClient(port)) {
      assertThat(other.ask(cancelRequest)).isEmpty();
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** Null at the connection's end. */
  @Nullable Reply next() throws IOException {
    int type;
    try {
      type = in.read();
    } catch (SocketException reset) {
      return null;
    }
    if (type < 0) {
      return null;
    }
    byte[] body = new byte[in.readInt() - Integer.BYTES];
    in.readFully(body);
    if (type == 'K') {
      id = ByteBuffer.wrap(body).getInt();
      cancelRequest = Wire.cancelRequest(id, ByteBuffer.wrap(body).getInt(Integer.BYTES));
    }
    return new Reply((char) type, body);
  }

  private static String md5(byte[]... parts) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(Bytes.concat(parts)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
