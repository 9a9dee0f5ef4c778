package io.accio.server.format;

import static io.accio.types.Interval.MICROS_PER_DAY;
import static io.accio.types.Interval.MICROS_PER_SECOND;

import io.accio.transfer.arrow.ArrowTimes;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import io.accio.types.Zone;
import io.accio.types.ZonedText;
import java.time.Instant;
import java.time.LocalDate;

/** Prints dates and times as {@link TextForm} does, but straight into a buffer. */
final class DateTimeDigits {
  /** The days since 1970 whose years, in any zone, have four digits and no era. */
  private static final long FIRST_PLAIN_DAY = LocalDate.of(1, 1, 2).toEpochDay();

  private static final long LAST_PLAIN_DAY = LocalDate.of(9999, 12, 30).toEpochDay();

  /** Those of {@code 2000-01-}, in their places in a word. */
  private static final long DASHES = '-' << 24 | '-';

  private DateTimeDigits() {}

  static boolean isPlainDay(long day) {
    return day >= FIRST_PLAIN_DAY && day <= LAST_PLAIN_DAY;
  }

  static void date(int day, OutputBuffer out) {
    if (isPlainDay(day)) {
      plainDate(day, out);
    } else {
      out.text(TextForm.format(SqlType.DATE, ArrowTimes.date(day)));
    }
  }

  static void timestamp(long micros, OutputBuffer out) {
    if (isPlainDay(Math.floorDiv(micros, MICROS_PER_DAY))) {
      plainTimestamp(micros, out);
    } else {
      out.text(TextForm.format(SqlType.TIMESTAMP, ArrowTimes.timestamp(micros)));
    }
  }

  static void instant(long micros, Zone zone, OutputBuffer out) {
    if (!isPlainDay(Math.floorDiv(micros, MICROS_PER_DAY))) {
      String inUtc = TextForm.format(SqlType.TIMESTAMPTZ, ArrowTimes.instant(micros));
      out.text(ZonedText.print(SqlType.TIMESTAMPTZ, inUtc, zone));
      return;
    }
    Instant instant = Instant.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND));
    int offset = zone.rules().getOffset(instant).getTotalSeconds();
    plainTimestamp(micros + offset * MICROS_PER_SECOND, out);
    int seconds = Math.abs(offset);
    field(offset < 0 ? '-' : '+', seconds / 3600, out);
    if (seconds % 3600 != 0) {
      field(':', seconds / 60 % 60, out);
    }
    if (seconds % 60 != 0) {
      field(':', seconds % 60, out);
    }
  }

  /** A time of day, or 24:00:00. */
  static void clock(long micros, OutputBuffer out) {
    int seconds = (int) (micros / MICROS_PER_SECOND);
    out.digits(seconds / 3600, 2);
    field(':', seconds / 60 % 60, out);
    field(':', seconds % 60, out);
    int fraction = (int) (micros % MICROS_PER_SECOND);
    if (fraction != 0) {
      int count = 6;
      for (; fraction % 10 == 0; fraction /= 10) {
        count--;
      }
      out.int8('.');
      out.digits(fraction, count);
    }
  }

  private static void plainTimestamp(long micros, OutputBuffer out) {
    plainDate((int) Math.floorDiv(micros, MICROS_PER_DAY), out);
    out.int8(' ');
    clock(Math.floorMod(micros, MICROS_PER_DAY), out);
  }

  /** Years are counted from March, so that a leap day comes last in a year and in a century. */
  private static void plainDate(int day, OutputBuffer out) {
    int quarterDays = 4 * (day + 719_468) + 3;
    int century = quarterDays / 146_097;
    int inCentury = quarterDays % 146_097 | 3;
    int dayOfYear = inCentury % 1461 / 4;
    int fromMarch = (5 * dayOfYear + 2) / 153;
    int year = 100 * century + inCentury / 1461 + fromMarch / 10;
    int month = (fromMarch + 2) % 12 + 1;
    int dayOfMonth = dayOfYear - (153 * fromMarch + 2) / 5 + 1;
    long digits = PackedBytes.eightDigits(year * 10_000 + month * 100 + dayOfMonth);
    out.int64((digits & 0xffffffff00000000L) | (digits >> Byte.SIZE & 0xffff00) | DASHES);
    out.int16((int) digits);
  }

  private static void field(char sign, int number, OutputBuffer out) {
    out.int8(sign);
    out.int16(('0' + number / 10) << Byte.SIZE | ('0' + number % 10));
  }
}
