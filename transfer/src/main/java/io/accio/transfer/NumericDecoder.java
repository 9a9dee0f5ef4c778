package io.accio.transfer;

import static io.accio.transfer.BigEndian.int16;

import io.accio.config.AccioException;
import io.accio.types.SqlType;
import java.math.BigDecimal;

/**
 * Turns PostgreSQL's binary numeric into a decimal of the column's scale.
 *
 * <p>The value is four 16-bit words (a count, a weight, a sign and a display scale) and then that
 * count of groups of four digits, the first of which is multiplied by 10000 to the weight. Groups
 * of zeros at either end are left out.
 */
final class NumericDecoder {
  private static final int HEADER_LENGTH = 8;
  private static final int POSITIVE = 0;
  private static final int NEGATIVE = 0x4000;
  private static final int NAN = 0xC000;
  private static final int INFINITY = 0xD000;
  private static final int GROUP_DIGITS = 4;
  private static final int[] POWERS_OF_TEN = {1, 10, 100, 1_000, 10_000};

  private NumericDecoder() {}

  static void decode(ColumnWriter column, byte[] row, int at, int length) {
    int groups = length < HEADER_LENGTH ? 0 : int16(row, at) & 0xFFFF;
    if (length != HEADER_LENGTH + 2 * groups) {
      throw CopyDecoder.wrongLength(column, length);
    }
    int sign = int16(row, at + 4) & 0xFFFF;
    if (sign != POSITIVE && sign != NEGATIVE) {
      throw notANumber(column, sign);
    }
    if (groups == 0) {
      column.addDecimal(0, 0);
      return;
    }
    SqlType type = column.column().type();
    int weight = int16(row, at + 2);
    // How many digits of the unscaled value remain to be taken, from the start of the next group.
    int wanted = GROUP_DIGITS * (weight + 1) + type.scale();
    if (wanted - leadingZeros(int16(row, at + HEADER_LENGTH)) > type.precision()
        || wanted <= GROUP_DIGITS * (groups - 1)) {
      throw doesNotFit(column, row, at);
    }
    long high = 0;
    long low = 0;
    for (int index = 0; wanted > 0; index++, wanted -= GROUP_DIGITS) {
      int group = index < groups ? int16(row, at + HEADER_LENGTH + 2 * index) : 0;
      int factor = POWERS_OF_TEN[Math.min(wanted, GROUP_DIGITS)];
      if (wanted < GROUP_DIGITS) {
        int shifted = group * factor;
        group = shifted / 10_000;
        if (shifted != group * 10_000) {
          throw doesNotFit(column, row, at);
        }
      }
      if (high == 0 && low >>> 48 == 0) {
        low = low * factor + group;
      } else {
        long product = low * factor;
        high = high * factor + Math.multiplyHigh(low, factor) + (low < 0 ? factor : 0);
        low = product + group;
        high += Long.compareUnsigned(low, product) < 0 ? 1 : 0;
      }
    }
    if (sign == NEGATIVE) {
      column.addDecimal(low == 0 ? -high : ~high, -low);
    } else {
      column.addDecimal(high, low);
    }
  }

  private static int leadingZeros(int group) {
    return (group < 1_000 ? 1 : 0) + (group < 100 ? 1 : 0) + (group < 10 ? 1 : 0);
  }

  private static AccioException notANumber(ColumnWriter column, int sign) {
    return column
        .column()
        .outOfRange(
            switch (sign) {
              case NAN -> "NaN";
              case INFINITY -> "Infinity";
              default -> "-Infinity";
            });
  }

  private static AccioException doesNotFit(ColumnWriter column, byte[] row, int at) {
    int groups = int16(row, at) & 0xFFFF;
    int weight = int16(row, at + 2);
    if (groups > 12 || Math.abs(weight) > 12) {
      return column.column().outOfRange("a number of more than 38 digits");
    }
    BigDecimal value = BigDecimal.ZERO;
    for (int index = 0; index < groups; index++) {
      int group = int16(row, at + HEADER_LENGTH + 2 * index);
      value = value.add(BigDecimal.valueOf(group, GROUP_DIGITS * (index - weight)));
    }
    String sign = int16(row, at + 4) == NEGATIVE ? "-" : "";
    return column.column().outOfRange(sign + value.stripTrailingZeros().toPlainString());
  }
}
