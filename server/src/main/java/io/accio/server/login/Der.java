package io.accio.server.login;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** The little of ASN.1's encoding that certificates and keys need, for which Java has no API. */
final class Der {
  static final int INTEGER = 0x02;
  static final int BIT_STRING = 0x03;
  static final int OCTET_STRING = 0x04;
  static final int UTF8_STRING = 0x0c;
  static final int UTC_TIME = 0x17;
  static final int GENERALIZED_TIME = 0x18;
  static final int SET = 0x31;

  private static final int SEQUENCE = 0x30;
  private static final int LONG_LENGTH = 0x80;

  private Der() {}

  static byte[] sequence(byte[]... elements) {
    return value(SEQUENCE, elements);
  }

  /** A value of under 64 kB. */
  static byte[] value(int tag, byte[]... parts) {
    byte[] content = Bytes.concat(parts);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (content.length > 0xff) {
      out.write(LONG_LENGTH | 2);
      out.write(content.length >> Byte.SIZE);
    } else if (content.length >= LONG_LENGTH) {
      out.write(LONG_LENGTH | 1);
    }
    out.write(content.length);
    out.writeBytes(content);
    return out.toByteArray();
  }

  /** The first element of a sequence, which must be shorter than 128 bytes. */
  static byte[] firstOf(byte[] sequence) {
    int start = 2 + (sequence[1] < 0 ? sequence[1] & (LONG_LENGTH - 1) : 0);
    return Arrays.copyOfRange(sequence, start, start + 2 + sequence[start + 1]);
  }
}
