package io.accio.bench;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * The network between a system and its sources.
 *
 * @param bitsPerSecond in each direction, for all connections together; 0 for no cap
 */
record Network(double bitsPerSecond, double roundTripSeconds) {
  private static final Pattern QUANTITY = Pattern.compile("(\\d+(?:\\.\\d+)?) ?([a-z]+)(?:/s)?");

  static final class Bandwidth implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      return quantity(text, Map.of("kbit", 1e3, "mbit", 1e6, "gbit", 1e9));
    }
  }

  static final class Latency implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return Duration.ofNanos(Math.round(quantity(text, Map.of("us", 1e3, "ms", 1e6, "s", 1e9))));
    }
  }

  static Network of(@Nullable Double bitsPerSecond, @Nullable Duration roundTrip) {
    return new Network(
        Objects.requireNonNullElse(bitsPerSecond, 0.0),
        roundTrip == null ? 0 : roundTrip.toNanos() / 1e9);
  }

  boolean shaped() {
    return bitsPerSecond > 0 || roundTripSeconds > 0;
  }

  @Override
  public String toString() {
    if (!shaped()) {
      return "plain loopback";
    }
    String cap =
        bitsPerSecond > 0
            ? String.format(Locale.ROOT, "%.1f Mbit/s", bitsPerSecond / 1e6)
            : "no cap";
    return String.format(Locale.ROOT, "%s, %.1f ms a round trip", cap, roundTripSeconds * 1e3);
  }

  private static double quantity(String text, Map<String, Double> units) {
    Matcher parts = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
    Double unit = parts.matches() ? units.get(parts.group(2)) : null;
    if (unit == null) {
      throw new TypeConversionException(
          "'" + text + "' must be a number and one of " + new TreeSet<>(units.keySet()));
    }
    return Double.parseDouble(parts.group(1)) * unit;
  }
}
