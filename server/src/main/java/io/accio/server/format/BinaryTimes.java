package io.accio.server.format;

import io.accio.types.Interval;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;

/**
 * Dates and timestamps in the binary format, which counts days or microseconds from the year 2000.
 * The greatest and the least count are the infinities.
 */
public final class BinaryTimes {
  public static final int EPOCH_DAY = 10_957;
  public static final long EPOCH_MICROS = EPOCH_DAY * Interval.MICROS_PER_DAY;

  private static final LocalDateTime EPOCH = LocalDate.ofEpochDay(EPOCH_DAY).atStartOfDay();

  private BinaryTimes() {}

  static int days(LocalDate date) {
    if (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN)) {
      return date.getYear() > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    }
    return Math.toIntExact(date.toEpochDay() - EPOCH_DAY);
  }

  static LocalDate date(int days) {
    if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
      return days > 0 ? LocalDate.MAX : LocalDate.MIN;
    }
    return EPOCH.toLocalDate().plusDays(days);
  }

  static long micros(LocalDateTime timestamp) {
    if (timestamp.equals(LocalDateTime.MAX) || timestamp.equals(LocalDateTime.MIN)) {
      return timestamp.getYear() > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
    return ChronoUnit.MICROS.between(EPOCH, timestamp);
  }

  static LocalDateTime timestamp(long micros) {
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      return micros > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    return EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
