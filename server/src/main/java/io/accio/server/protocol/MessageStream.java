package io.accio.server.protocol;

import static io.accio.server.protocol.FrontendMessage.violation;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslContext;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One client's messages in both directions, for the connection's own thread. Reading and flushing
 * block, and throw an {@link AccioException} if they are {@linkplain Interrupts interrupted} or the
 * client has gone. A read that is interrupted loses nothing.
 */
public final class MessageStream implements AutoCloseable {
  /** The most bytes in a message before login, and in any that carries neither SQL nor values. */
  public static final int SMALL_MESSAGE = 10_000;

  private static final String LOGIN_TYPES = "pX";
  private static final String LARGE_TYPES = "QPBFd";
  private static final String SMALL_TYPES = "DECHSXcf";
  private static final int FLUSH_SIZE = 64 * 1024;

  private final ClientSocket socket;
  private final Interrupts interrupts;
  private boolean loggedIn;
  private int maxMessageSize = SMALL_MESSAGE;
  private @Nullable ByteBuf output;

  /**
   * The type and the length of the message being read, and then as much as has come of its body.
   */
  private final byte[] header = new byte[1 + Integer.BYTES];

  private int headerRead;
  private byte[] body = {};
  private int bodyRead;

  public MessageStream(SocketChannel channel, Interrupts interrupts) {
    this.socket = new ClientSocket(channel, interrupts);
    this.interrupts = interrupts;
    channel.pipeline().addLast(socket);
  }

  /** Turns a new connection away without waiting for it. */
  public static void refuse(SocketChannel channel, AccioException reason) {
    ByteBuf message = channel.alloc().ioBuffer();
    BackendMessages.fatal(reason).writeTo(message);
    channel.writeAndFlush(message).addListener(ChannelFutureListener.CLOSE);
  }

  /** One of a connection's first messages, which have no type. */
  public FrontendMessage readStartup() {
    header[0] = FrontendMessage.STARTUP;
    headerRead = 1;
    return readRest();
  }

  /** A message whose type or length is impossible ends the connection, as its end is unknown. */
  public FrontendMessage read() {
    if (headerRead == 0) {
      headerRead = socket.read(header, 0);
    }
    char type = type();
    boolean known =
        loggedIn
            ? LARGE_TYPES.indexOf(type) >= 0 || SMALL_TYPES.indexOf(type) >= 0
            : LOGIN_TYPES.indexOf(type) >= 0;
    if (!known) {
      throw interrupts.terminate(
          violation("A message of type " + (int) type + " is not valid here."));
    }
    return readRest();
  }

  /** Whether an Execute for this portal has come, and is the next message. It does not wait. */
  public boolean nextIsExecute(String portal) {
    byte[] name = (portal + '\0').getBytes(UTF_8);
    ByteBuffer start = ByteBuffer.allocate(header.length + name.length);
    start.put((byte) 'E').putInt(Integer.BYTES + name.length + Integer.BYTES).put(name);
    return headerRead == 0 && socket.startsWith(start.array());
  }

  /** Agrees to a request for TLS. All later messages are encrypted. */
  public void startTls(SslContext context) {
    if (!socket.startTls(context, new byte[] {'S'})) {
      throw violation("The client sent unencrypted data after its request for TLS.")
          .withHint("Either it is faulty, or someone has tampered with the connection.");
    }
  }

  /** From now on it takes a session's messages, of up to this many bytes. */
  public void startSession(int maxSize) {
    loggedIn = true;
    maxMessageSize = maxSize;
    ByteBuf probe = Unpooled.buffer();
    BackendMessages.parameterStatus("server_encoding", "UTF8").writeTo(probe);
    socket.probeWith(ByteBufUtil.getBytes(probe));
    probe.release();
  }

  /** What has not been flushed yet. Append only whole messages, and ask again after a flush. */
  public ByteBuf output() {
    if (output == null) {
      output = socket.newBuffer();
    }
    return output;
  }

  public void send(BackendMessage message) {
    message.writeTo(output());
  }

  public void send(char type, Consumer<ByteBuf> fields) {
    send(new BackendMessage(type, fields));
  }

  public void flushIfFull() {
    if (output != null && output.readableBytes() >= FLUSH_SIZE) {
      flush();
    }
  }

  /** Hands the output to the network, and waits while the client is far behind. */
  public void flush() {
    if (output != null) {
      socket.write(takeOutput());
    }
  }

  /** Sends what is left, if the client takes it soon. */
  @Override
  public void close() {
    socket.close(takeOutput());
  }

  private ByteBuf takeOutput() {
    ByteBuf taken = output == null ? Unpooled.EMPTY_BUFFER : output;
    output = null;
    return taken;
  }

  private char type() {
    return (char) Byte.toUnsignedInt(header[0]);
  }

  private FrontendMessage readRest() {
    while (headerRead < header.length) {
      headerRead += socket.read(header, headerRead);
    }
    int size = bodySize();
    while (bodyRead < size) {
      if (bodyRead == body.length) {
        // It grows with what has come, so that a length alone claims no memory.
        body = Arrays.copyOf(body, (int) Math.min(size, Math.max(FLUSH_SIZE, 2L * bodyRead)));
      }
      bodyRead += socket.read(body, bodyRead);
    }
    FrontendMessage message = new FrontendMessage(type(), body);
    headerRead = 0;
    body = new byte[0];
    bodyRead = 0;
    return message;
  }

  private int bodySize() {
    int length = Ints.fromBytes(header[1], header[2], header[3], header[4]);
    int limit = LARGE_TYPES.indexOf(type()) >= 0 ? maxMessageSize : SMALL_MESSAGE;
    if (length >= Integer.BYTES && length <= limit) {
      return length - Integer.BYTES;
    }
    String problem = FrontendMessage.describe(type()) + " claims to have " + length + " bytes";
    if (length < Integer.BYTES || LARGE_TYPES.indexOf(type()) < 0) {
      throw interrupts.terminate(violation(problem + "."));
    }
    throw interrupts.terminate(
        new AccioException(ErrorCode.TOO_LARGE, problem + ", and the limit is " + limit + ".")
            .withHint("Send less at a time, or raise the server's maxMessageSize."));
  }
}
