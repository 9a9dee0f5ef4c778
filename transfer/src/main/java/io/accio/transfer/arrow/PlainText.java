package io.accio.transfer.arrow;

import io.accio.types.Interval;
import io.accio.types.Kind;
import io.accio.types.Zone;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.stream.LongStream;

/**
 * Reads the usual spellings of numbers and times straight from their bytes. Whatever it does not
 * take, valid or not, is left to {@link io.accio.types.TextForm}.
 */
public final class PlainText {
  private static final int MAX_DIGITS = 18;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(MAX_DIGITS + 1).toArray();

  private final Zone zone;
  private byte[] text = {};
  private int at;
  private int end;

  /** Whether the text has been as expected so far. */
  private boolean plain;

  /** How many digits the last number had after its point. */
  private int decimals;

  /**
   * @param zone of a timestamptz that names none
   */
  public PlainText(Zone zone) {
    this.zone = zone;
  }

  /** Adds the value to the column, or else gives false. */
  public boolean add(ColumnWriter column, byte[] bytes, int from, int length) {
    text = bytes;
    at = from;
    end = from + length;
    plain = true;
    return switch (column.column().type().kind()) {
      case BOOLEAN -> addBoolean(column);
      case SMALLINT -> addInteger(column, Short.MAX_VALUE);
      case INTEGER -> addInteger(column, Integer.MAX_VALUE);
      case BIGINT -> addInteger(column, Long.MAX_VALUE);
      case NUMERIC -> column.kind() == Kind.NUMERIC && addDecimal(column);
      case DOUBLE -> addDouble(column);
      case DATE -> addDate(column);
      case TIMESTAMP -> addTimestamp(column, false);
      case TIMESTAMPTZ -> addTimestamp(column, true);
      default -> false;
    };
  }

  private boolean addBoolean(ColumnWriter column) {
    boolean value = accept('t');
    plain = value || accept('f');
    if (isRead()) {
      column.addBoolean(value);
    }
    return isRead();
  }

  private boolean addInteger(ColumnWriter column, long greatest) {
    long value = number(false);
    plain &= Math.abs(value) <= greatest;
    if (isRead()) {
      column.addInteger(value);
    }
    return isRead();
  }

  private boolean addDecimal(ColumnWriter column) {
    long value = number(true);
    int shift = column.scale() - decimals;
    int room = Math.min(column.precision(), MAX_DIGITS) - shift;
    if (!isRead() || shift < 0 || room < 0 || Math.abs(value) >= POWERS_OF_TEN[room]) {
      return false;
    }
    column.addDecimal(value >> 63, value * POWERS_OF_TEN[shift]);
    return true;
  }

  /** Both operands are exact, so the quotient is the double nearest to the text. */
  private boolean addDouble(ColumnWriter column) {
    boolean negative = at < end && text[at] == '-';
    long digits = Math.abs(number(true));
    if (!isRead() || digits >= 1L << 53) {
      return false;
    }
    double magnitude = (double) digits / POWERS_OF_TEN[decimals];
    column.add8Bytes(Double.doubleToRawLongBits(negative ? -magnitude : magnitude));
    return true;
  }

  private boolean addDate(ColumnWriter column) {
    int day = day();
    if (isRead()) {
      column.add4Bytes(day);
    }
    return isRead();
  }

  private boolean addTimestamp(ColumnWriter column, boolean zoned) {
    long seconds = day() * 86_400L;
    plain &= accept(' ') || accept('T');
    seconds += digits(2, 23) * 3600L;
    seconds += field(':', 59) * 60L;
    seconds += field(':', 59);
    long micros = accept('.') ? fraction() : 0;
    if (zoned && plain) {
      seconds = at < end ? seconds - offset() : inUtc(seconds);
    }
    if (isRead()) {
      column.add8Bytes(seconds * Interval.MICROS_PER_SECOND + micros);
    }
    return isRead();
  }

  private int day() {
    int year = digits(4, 9999);
    int month = field('-', 12);
    int day = field('-', 31);
    plain &= year > 0 && month > 0 && day > 0;
    plain = plain && day <= Month.of(month).length(Year.isLeap(year));
    return plain ? (int) LocalDate.of(year, month, day).toEpochDay() : 0;
  }

  private long fraction() {
    int first = at;
    long value = moreDigits(0);
    int count = at - first;
    plain &= count >= 1 && count <= 6;
    return plain ? value * POWERS_OF_TEN[6 - count] : 0;
  }

  private int offset() {
    if (accept('Z')) {
      return 0;
    }
    int sign = accept('-') ? -1 : 1;
    plain &= sign < 0 || accept('+');
    int hours = digits(2, 15);
    return sign * (hours * 3600 + (at < end ? field(':', 59) * 60 : 0));
  }

  private long inUtc(long local) {
    return zone.toUtc(LocalDateTime.ofEpochSecond(local, 0, ZoneOffset.UTC))
        .toEpochSecond(ZoneOffset.UTC);
  }

  /** A number's digits, with its sign and without its point. */
  private long number(boolean mayHavePoint) {
    boolean negative = accept('-');
    int first = at;
    long value = moreDigits(0);
    int whole = at - first;
    decimals = 0;
    if (mayHavePoint && accept('.')) {
      value = moreDigits(value);
      decimals = at - first - whole - 1;
    }
    plain &= whole > 0 && whole + decimals <= MAX_DIGITS;
    return negative ? -value : value;
  }

  private long moreDigits(long before) {
    long value = before;
    while (at < end && text[at] >= '0' && text[at] <= '9') {
      value = value * 10 + (text[at++] - '0');
    }
    return value;
  }

  private int field(char separator, int greatest) {
    plain &= accept(separator);
    return digits(2, greatest);
  }

  private int digits(int count, int greatest) {
    int first = at;
    long value = moreDigits(0);
    plain &= at - first == count && value <= greatest;
    return (int) value;
  }

  private boolean accept(char expected) {
    boolean found = at < end && text[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean isRead() {
    return plain && at == end;
  }
}
