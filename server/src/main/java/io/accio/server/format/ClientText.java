package io.accio.server.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.util.HexFormat;

/** Text from a client, which must be UTF-8 and have no zero byte. */
public final class ClientText {
  private ClientText() {}

  public static String decode(byte[] bytes, int from, int length) {
    check(bytes, from, length);
    return new String(bytes, from, length, UTF_8);
  }

  public static void check(byte[] bytes, int from, int length) {
    int end = from + length;
    for (int at = from; at < end; at++) {
      if (bytes[at] <= 0) {
        int size = Math.min(announcedSize(bytes[at]), end - at);
        if (bytes[at] == 0 || !Utf8.isWellFormed(bytes, at, size)) {
          throw new AccioException(
              ErrorCode.INVALID_ENCODING,
              "invalid byte sequence for encoding \"UTF8\": "
                  + HexFormat.ofDelimiter(" ").withPrefix("0x").formatHex(bytes, at, at + size));
        }
        at += size - 1;
      }
    }
  }

  /** A character's first byte starts with as many ones as the character has bytes. */
  private static int announcedSize(byte first) {
    int ones = Integer.numberOfLeadingZeros(~first & 0xff) - (Integer.SIZE - Byte.SIZE);
    return ones >= 2 && ones <= 4 ? ones : 1;
  }
}
