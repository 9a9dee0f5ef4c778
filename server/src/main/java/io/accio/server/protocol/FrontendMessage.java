package io.accio.server.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.nio.ByteBuffer;

/**
 * A message from the client, whose fields are read in order. It is on the heap, so there is nothing
 * to release. Reading beyond its end is a protocol violation.
 */
public final class FrontendMessage {
  /** The type given to a connection's first messages, which have none. */
  public static final char STARTUP = '\0';

  private final char type;
  private final ByteBuffer body;

  FrontendMessage(char type, byte[] body) {
    this.type = type;
    this.body = ByteBuffer.wrap(body);
  }

  /** The error for anything that a client must not send. */
  public static AccioException violation(String problem) {
    return new AccioException(ErrorCode.PROTOCOL_VIOLATION, problem);
  }

  public char type() {
    return type;
  }

  /** The bytes that its body has in all. */
  public int size() {
    return body.capacity();
  }

  public int int8() {
    return Byte.toUnsignedInt(having(Byte.BYTES).get());
  }

  /** Unsigned, as the protocol's counts are. */
  public int int16() {
    return Short.toUnsignedInt(having(Short.BYTES).getShort());
  }

  public int int32() {
    return having(Integer.BYTES).getInt();
  }

  /** Text in UTF-8 up to a zero byte. */
  public String string() {
    int start = body.position();
    int length = 0;
    while (int8() != 0) {
      length++;
    }
    if (!Utf8.isWellFormed(body.array(), start, length)) {
      throw new AccioException(ErrorCode.INVALID_ENCODING, "The client sent text that is not UTF8.")
          .withHint("Set the client's encoding to UTF8.");
    }
    return new String(body.array(), start, length, UTF_8);
  }

  public byte[] bytes(int count) {
    having(count);
    byte[] bytes = new byte[count];
    body.get(bytes);
    return bytes;
  }

  /** All that has not been read yet. */
  public byte[] rest() {
    return bytes(body.remaining());
  }

  /** Fails unless every byte has been read. */
  public void end() {
    if (body.hasRemaining()) {
      throw violation(this + " is longer than its fields.");
    }
  }

  @Override
  public String toString() {
    return describe(type);
  }

  static String describe(char type) {
    return type == STARTUP
        ? "The start-up message"
        : "A message of type " + (type > ' ' && type <= '~' ? "'" + type + "'" : "" + (int) type);
  }

  private ByteBuffer having(int count) {
    if (count < 0 || count > body.remaining()) {
      throw violation(this + " ends in the middle of a field.");
    }
    return body;
  }
}
