package io.accio.engine.explain;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Numbers as they are shown to people. */
public final class Amounts {
  private static final List<String> BYTE_UNITS = List.of("kB", "MB", "GB", "TB");
  private static final double THOUSAND = 1000;

  private Amounts() {}

  public static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long number, String thing) {
    return count(number) + " " + thing + (number == 1 ? "" : "s");
  }

  public static String bytes(long bytes) {
    if (bytes < THOUSAND) {
      return bytes + " B";
    }
    int power = Math.min(BYTE_UNITS.size(), (int) Math.log10((double) bytes) / 3);
    return String.format(
        Locale.ROOT, "%.1f %s", bytes / Math.pow(THOUSAND, power), BYTE_UNITS.get(power - 1));
  }

  public static String time(Duration time) {
    double millis = time.toNanos() / 1e6;
    return millis < THOUSAND
        ? String.format(Locale.ROOT, millis < 10 ? "%.1f ms" : "%.0f ms", millis)
        : String.format(Locale.ROOT, "%.2f s", millis / THOUSAND);
  }
}
