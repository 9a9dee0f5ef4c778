package io.accio.server.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Works on eight bytes at once, as a long in the machine's own byte order. */
public final class PackedBytes {
  private static final VarHandle IN_ARRAY =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final long ONES = 0x0101010101010101L;

  private PackedBytes() {}

  public static long get(byte[] bytes, int at) {
    return (long) IN_ARRAY.get(bytes, at);
  }

  public static void set(byte[] bytes, int at, long word) {
    IN_ARRAY.set(bytes, at, word);
  }

  /** For a limit up to 128. Only such a byte gains its top bit by the subtraction. */
  public static boolean hasByteBelow(long word, int limit) {
    return ((word - ONES * limit) & ~word & (ONES << 7)) != 0;
  }

  /** For an ASCII character. */
  public static boolean hasByte(long word, int value) {
    return hasByteBelow(word ^ (ONES * value), 1);
  }

  /**
   * The digits of a number below 100,000,000, with the first in the highest byte. Each step halves
   * all the groups of digits at once, and multiplies and shifts in place of dividing.
   */
  static long eightDigits(int number) {
    long fours = (long) (number / 10_000) << Integer.SIZE | number % 10_000;
    long hundreds = (fours * 10_486) >>> 20 & 0x0000007F0000007FL;
    long twos = hundreds << Short.SIZE | (fours - hundreds * 100);
    long tens = (twos * 103) >>> 10 & 0x000F000F000F000FL;
    return tens << Byte.SIZE | (twos - tens * 10) | ONES * '0';
  }
}
