package io.accio.server.format;

import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;

/** Prints numbers as {@link TextForm} does, but straight into a buffer. */
final class NumberDigits {
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(19).toArray();

  /** No two decimals of so many digits are the same real, or the same double. */
  private static final int REAL_DIGITS = 6;

  private static final int DOUBLE_DIGITS = 15;

  private NumberDigits() {}

  /** From the halves of an unscaled value of 128 bits. */
  static void decimal(long high, long low, int scale, OutputBuffer out) {
    if (high == low >> 63) {
      decimal(low, scale, out);
    } else {
      byte[] unscaled = ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
      out.text(new BigDecimal(new BigInteger(unscaled), scale).toPlainString());
    }
  }

  static void decimal(long unscaled, int scale, OutputBuffer out) {
    if (unscaled == Long.MIN_VALUE) {
      out.text(BigDecimal.valueOf(unscaled, scale).toPlainString());
      return;
    } else if (unscaled < 0) {
      out.int8('-');
    }
    long magnitude = Math.abs(unscaled);
    int count = Math.max(digitCount(magnitude), scale + 1);
    if (scale == 0) {
      out.digits(magnitude, count);
    } else {
      out.digits(
          scale < POWERS_OF_TEN.length ? magnitude / POWERS_OF_TEN[scale] : 0, count - scale);
      out.int8('.');
      out.digits(magnitude, scale);
    }
  }

  static void real(float value, OutputBuffer out) {
    int scale = scaleFor(value, REAL_DIGITS);
    long unscaled = scale < 0 ? 0 : Math.round((double) value * POWERS_OF_TEN[scale]);
    if (unscaled != 0 && (float) unscaled / POWERS_OF_TEN[scale] == value) {
      withoutLastZeros(unscaled, scale, out);
    } else {
      out.text(TextForm.format(SqlType.REAL, value));
    }
  }

  /**
   * A short decimal that reads as the value is the shortest one. Dividing tells whether it does, as
   * both operands are exact and the quotient is rounded correctly.
   */
  static void float8(double value, OutputBuffer out) {
    int scale = scaleFor(value, DOUBLE_DIGITS);
    long unscaled = scale < 0 ? 0 : Math.round(value * POWERS_OF_TEN[scale]);
    if (unscaled != 0 && (double) unscaled / POWERS_OF_TEN[scale] == value) {
      withoutLastZeros(unscaled, scale, out);
    } else {
      out.text(TextForm.format(SqlType.DOUBLE, value));
    }
  }

  /**
   * The decimals that make up so many digits; negative if the value is printed with an exponent.
   */
  private static int scaleFor(double value, int digits) {
    double magnitude = Math.abs(value);
    return magnitude >= 1e-4 ? digits - digitCount((long) magnitude) : -1;
  }

  private static void withoutLastZeros(long unscaled, int scale, OutputBuffer out) {
    long rest = unscaled;
    int decimals = scale;
    while (decimals > 0 && rest % 10 == 0) {
      rest /= 10;
      decimals--;
    }
    decimal(rest, decimals, out);
  }

  /** Zero has none. */
  static int digitCount(long magnitude) {
    // 1233 / 4096 is just below the logarithm of 2.
    int atLeast = (Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233 / 4096;
    return magnitude >= POWERS_OF_TEN[atLeast] ? atLeast + 1 : atLeast;
  }
}
