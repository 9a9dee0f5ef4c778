package io.accio.server.format;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.types.SqlType;
import java.nio.ByteBuffer;

/**
 * Numerics in the binary format. A value is four 16-bit words (a count, a weight, a sign and a
 * scale) and then that count of groups of four digits, the first of which is multiplied by 10000 to
 * the weight. Groups of zeros at either end are left out.
 */
final class BinaryNumerics {
  private static final int NEGATIVE = 0x4000;
  private static final int NAN = 0xC000;
  private static final int INFINITY = 0xD000;
  private static final int MINUS_INFINITY = 0xF000;

  /** PostgreSQL reads a scale out of the bits that mark an infinity, and sends that. */
  private static final int SCALE_OF_INFINITY = 32;

  private static final int GROUP_DIGITS = 4;
  private static final int GROUP = 10_000;
  private static final int[] FILLERS = {1, 1000, 100, 10};

  private BinaryNumerics() {}

  /** Writes the number whose canonical text is the first bytes of the array. */
  static void write(byte[] text, int length, OutputBuffer out) {
    boolean negative = text[0] == '-';
    int start = negative ? 1 : 0;
    if (text[start] > '9') {
      boolean nan = text[start] == 'N';
      out.int32(0);
      out.int16(nan ? NAN : negative ? MINUS_INFINITY : INFINITY);
      out.int16(nan ? 0 : SCALE_OF_INFINITY);
      return;
    }
    int point = start;
    while (point < length && text[point] != '.') {
      point++;
    }
    int first = start;
    while (first < length && text[first] <= '0') {
      first++;
    }
    int last = length - 1;
    while (last > first && text[last] <= '0') {
      last--;
    }
    boolean zero = first == length;
    int weight = zero ? 0 : weightOf(first, point);
    int groups = zero ? 0 : weight - weightOf(last, point) + 1;
    out.int16(groups);
    out.int16(weight);
    out.int16(negative && !zero ? NEGATIVE : 0);
    out.int16(Math.max(0, length - point - 1));
    for (int each = weight; each > weight - groups; each--) {
      int end = point - GROUP_DIGITS * each + (each < 0 ? 1 : 0);
      int group = 0;
      for (int at = end - GROUP_DIGITS; at < end; at++) {
        group = group * 10 + (at >= first && at <= last ? text[at] - '0' : 0);
      }
      out.int16(group);
    }
  }

  /** Writes a decimal of up to 15 digits, which leave room to fill its last group with zeros. */
  static void write(long unscaled, int scale, OutputBuffer out) {
    long digits = Math.abs(unscaled) * FILLERS[scale % GROUP_DIGITS];
    int lastWeight = Math.floorDiv(-scale, GROUP_DIGITS);
    for (; digits != 0 && digits % GROUP == 0; digits /= GROUP) {
      lastWeight++;
    }
    int groups = (NumberDigits.digitCount(digits) + GROUP_DIGITS - 1) / GROUP_DIGITS;
    out.int32(groups == 0 ? 0 : groups << Short.SIZE | ((lastWeight + groups - 1) & 0xffff));
    out.int32((unscaled < 0 ? NEGATIVE : 0) << Short.SIZE | scale);
    int first = out.extend(groups * Short.BYTES);
    for (int at = out.size() - Short.BYTES; at >= first; at -= Short.BYTES, digits /= GROUP) {
      int group = (int) (digits % GROUP);
      out.array()[at] = (byte) (group >> Byte.SIZE);
      out.array()[at + 1] = (byte) group;
    }
  }

  /** The number's text, without the digits that its scale hides. */
  static String read(ByteBuffer in) {
    int groups = Short.toUnsignedInt(in.getShort());
    int weight = in.getShort();
    int sign = Short.toUnsignedInt(in.getShort());
    if (sign != 0
        && sign != NEGATIVE
        && sign != NAN
        && sign != INFINITY
        && sign != MINUS_INFINITY) {
      throw invalid("sign");
    }
    int scale = Short.toUnsignedInt(in.getShort());
    if (scale > SqlType.MAX_DECIMALS) {
      throw invalid("scale");
    }
    StringBuilder digits = new StringBuilder("0".repeat(GROUP_DIGITS * Math.max(0, -weight)));
    for (int i = 0; i < groups; i++) {
      int group = in.getShort();
      if (group < 0 || group >= GROUP) {
        throw invalid("digit");
      }
      digits.append(Integer.toString(GROUP + group), 1, 1 + GROUP_DIGITS);
    }
    return switch (sign) {
      case NAN -> "NaN";
      case INFINITY -> "Infinity";
      case MINUS_INFINITY -> "-Infinity";
      default -> plain(sign == NEGATIVE, digits, GROUP_DIGITS * (Math.max(0, weight) + 1), scale);
    };
  }

  private static String plain(boolean negative, StringBuilder digits, int point, int scale) {
    digits.append("0".repeat(Math.max(0, point + scale - digits.length())));
    int first = 0;
    while (first < point + scale && digits.charAt(first) == '0') {
      first++;
    }
    return (negative && first < point + scale ? "-" : "")
        + digits.substring(Math.min(first, point - 1), point)
        + (scale == 0 ? "" : "." + digits.substring(point, point + scale));
  }

  /** The weight of the group that has the digit at this place in a text. */
  private static int weightOf(int digit, int point) {
    return Math.floorDiv(digit < point ? point - digit - 1 : point - digit, GROUP_DIGITS);
  }

  private static AccioException invalid(String part) {
    return new AccioException(
        ErrorCode.INVALID_BINARY, "invalid " + part + " in external \"numeric\" value");
  }
}
