package io.accio.bench;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a report prints its numbers. One that is not known is a dash. */
final class Figures {
  private Figures() {}

  static String seconds(double seconds) {
    return format("%.3f s", seconds);
  }

  static String milliseconds(double seconds) {
    return format("%,.1f ms", seconds * 1e3);
  }

  static String megabytes(@Nullable Long bytes) {
    return format("%,.1f MB", bytes == null ? Double.NaN : bytes / 1e6);
  }

  static String ratio(double ratio) {
    return format("%.2f", ratio);
  }

  private static String format(String pattern, double value) {
    return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, pattern, value);
  }
}
