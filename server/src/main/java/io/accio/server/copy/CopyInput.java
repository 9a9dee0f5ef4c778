package io.accio.server.copy;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a client sends for a COPY FROM, however it cuts them into messages. It holds those
 * of the row at hand, and the rest of one message.
 */
final class CopyInput {
  private final Supplier<byte @Nullable []> messages;
  private final int maxRowBytes;
  private byte[] bytes = new byte[0];
  private int start;
  private int end;
  private boolean done;

  /**
   * @param messages waits for the contents of each CopyData, and gives null for CopyDone
   */
  CopyInput(Supplier<byte @Nullable []> messages, int maxRowBytes) {
    this.messages = messages;
    this.maxRowBytes = maxRowBytes;
  }

  /** Waits until so many bytes are at hand; false if the data ends first. It may move them. */
  boolean has(int count) {
    return count <= end - start || receive(count);
  }

  /** The bytes at hand lie in it from {@link #start} on, and their reader may change them. */
  byte[] array() {
    return bytes;
  }

  int start() {
    return start;
  }

  int available() {
    return end - start;
  }

  /** The byte at a distance from the start, without its sign; -1 if the data ends first. */
  int peek(int ahead) {
    return has(ahead + 1) ? bytes[start + ahead] & 0xff : -1;
  }

  /** They stay in the array until more are asked for. */
  void skip(int count) {
    start += count;
  }

  /** Drops whatever the client still sends. */
  void skipAll() {
    do {
      start = end;
    } while (has(1));
  }

  private boolean receive(int count) {
    if (count > maxRowBytes) {
      throw new AccioException(
              ErrorCode.TOO_LARGE, "A row of COPY may have %,d bytes.".formatted(maxRowBytes))
          .withHint("Look for a quote that is not closed, or raise maxMessageSize in local.json.");
    }
    while (count > end - start && !done) {
      byte[] message = messages.get();
      if (message == null) {
        done = true;
      } else {
        append(message);
      }
    }
    return count <= end - start;
  }

  private void append(byte[] message) {
    int held = end - start;
    if (message.length > bytes.length - end) {
      // Growing by what is held keeps the copies of a long row in proportion to its length.
      long wanted = Math.min(2L * held, maxRowBytes) + message.length;
      byte[] target = wanted <= bytes.length ? bytes : new byte[Math.toIntExact(wanted)];
      System.arraycopy(bytes, start, target, 0, held);
      bytes = target;
      start = 0;
      end = held;
    }
    System.arraycopy(message, 0, bytes, end, message.length);
    end += message.length;
  }
}
