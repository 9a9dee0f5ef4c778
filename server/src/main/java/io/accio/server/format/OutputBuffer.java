package io.accio.server.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Gathers bytes in network order. Many small writes to an array and one copy cost far less than as
 * many writes to one of Netty's buffers, each of which checks that the buffer is still alive.
 */
public final class OutputBuffer {
  private static final VarHandle INT32 =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT64 =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** The longest message that PostgreSQL sends, and so that its clients take. */
  private static final int MAX_SIZE = (1 << 30) - 1;

  private static final int HUNDRED_MILLION = 100_000_000;

  private byte[] bytes = new byte[256];
  private int size;

  public int size() {
    return size;
  }

  /**
   * What has been written is its first {@link #size} bytes. At least eight more follow, so that the
   * last can be read or written as part of a word. The next write may replace the array.
   */
  public byte[] array() {
    return bytes;
  }

  public void truncate(int shorter) {
    size = shorter;
  }

  public void int8(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
  }

  public void int16(int value) {
    int at = extend(Short.BYTES);
    bytes[at] = (byte) (value >> Byte.SIZE);
    bytes[at + 1] = (byte) value;
  }

  public void int32(int value) {
    int at = extend(Integer.BYTES);
    INT32.set(bytes, at, value);
  }

  public void int64(long value) {
    int at = extend(Long.BYTES);
    INT64.set(bytes, at, value);
  }

  public void bytes(byte[] source) {
    bytes(source, 0, source.length);
  }

  public void bytes(byte[] source, int from, int length) {
    int at = extend(length);
    System.arraycopy(source, from, bytes, at, length);
  }

  public void text(String text) {
    bytes(text.getBytes(UTF_8));
  }

  /** The last digits of a number that is not negative, with zeros before it if it has fewer. */
  void digits(long number, int count) {
    if (count > Long.BYTES) {
      digits(number / HUNDRED_MILLION, count - Long.BYTES);
    }
    int last = Math.min(count, Long.BYTES);
    long word = PackedBytes.eightDigits((int) (number % HUNDRED_MILLION));
    int at = extend(last);
    INT64.set(bytes, at, word << (Byte.SIZE * (Long.BYTES - last)));
  }

  /** Leaves room for a 32-bit length, and gives its place. */
  public int startLength() {
    return extend(Integer.BYTES);
  }

  /** Fills in the length of what has followed it. */
  public void endLength(int place) {
    INT32.set(bytes, place, size - place - Integer.BYTES);
  }

  /** Starts a message of the protocol, and gives the place of its length. */
  public int startMessage(char type) {
    int8(type);
    return startLength();
  }

  /** A message's length counts itself. */
  public void endMessage(int place) {
    INT32.set(bytes, place, size - place);
  }

  /** Adds so many bytes, and gives the place of the first. */
  int extend(int count) {
    int at = size;
    if (count > bytes.length - at - Long.BYTES) {
      grow((long) at + count + Long.BYTES);
    }
    size = at + count;
    return at;
  }

  private void grow(long needed) {
    if (needed > MAX_SIZE) {
      throw new AccioException(ErrorCode.TOO_LARGE, "A row of more than 1 GB cannot be sent.")
          .withHint("Select its large values apart, or in parts.");
    }
    bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_SIZE, needed + needed / 2 + 256));
  }
}
