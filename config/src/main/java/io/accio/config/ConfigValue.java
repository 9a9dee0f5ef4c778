package io.accio.config;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A value in a configuration file, with its key and its place. Numbers and booleans are kept as
 * text, so they mean the same in quotes and can come from the environment.
 *
 * @param place where its key starts, or the value itself in a list
 * @param content the text of a scalar
 * @param children the members of an object or the items of a list
 */
record ConfigValue(
    String key, FilePosition place, Shape shape, String content, List<ConfigValue> children) {
  private static final Pattern COMMA = Pattern.compile(",");
  private static final Pattern SIZE =
      Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*(?:([kmgt])(i?b)?|b)?");
  private static final long LEAST_BYTES = 1_000_000;

  /** JDBC counts a timeout's milliseconds in an int. */
  private static final int MOST_SECONDS = 2_000_000;

  enum Shape {
    NULL,
    SCALAR,
    LIST,
    OBJECT
  }

  String text() {
    if (shape != Shape.SCALAR) {
      throw place.failure(key + " must be a single value in quotes.");
    }
    return content;
  }

  /** A name such as {@code postgres}, in which case and surrounding space do not count. */
  String word() {
    return text().strip().toLowerCase(Locale.ROOT);
  }

  boolean flag() {
    return switch (word()) {
      case "true" -> true;
      case "false" -> false;
      default -> throw mustBe("true or false");
    };
  }

  long count(long max) {
    String expected = "a whole number from 1 to " + max;
    try {
      long count = new BigDecimal(word()).longValueExact();
      if (count < 1 || count > max) {
        throw mustBe(expected);
      }
      return count;
    } catch (NumberFormatException | ArithmeticException e) {
      throw mustBe(expected);
    }
  }

  Duration seconds() {
    return Duration.ofSeconds(count(MOST_SECONDS));
  }

  long bytes() {
    Matcher size = SIZE.matcher(word());
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
      BigDecimal unit = BigDecimal.valueOf(Objects.equals(size.group(3), "b") ? 1000 : 1024);
      double bytes = new BigDecimal(size.group(1)).multiply(unit.pow(power)).doubleValue();
      if (bytes >= LEAST_BYTES) {
        return (long) bytes;
      }
    }
    throw mustBe("a size of 1MB or more, such as \"512MB\" or \"2GiB\"");
  }

  /** The path of {@code what}, which starts at the configuration's folder if it is relative. */
  Path path(Path folder, String what) {
    // No shell expands a ~ here, and it would silently name a folder of that name.
    if (text().isBlank() || text().startsWith("~") || text().contains("\0")) {
      throw mustBe("the path of " + what);
    }
    return folder.toAbsolutePath().resolve(text()).normalize();
  }

  double factor() {
    String expected = "a number of 0 or more, such as 2.5";
    try {
      double factor = new BigDecimal(word()).doubleValue();
      if (factor < 0 || Double.isInfinite(factor)) {
        throw mustBe(expected);
      }
      return factor;
    } catch (NumberFormatException e) {
      throw mustBe(expected);
    }
  }

  /** The items of a list, which may also be typed as one text with commas. */
  List<ConfigValue> items() {
    return switch (shape) {
      case LIST -> children;
      case SCALAR ->
          COMMA
              .splitAsStream(content)
              .filter(item -> !item.isBlank())
              .map(item -> new ConfigValue(key, place, Shape.SCALAR, item, List.of()))
              .toList();
      case NULL, OBJECT -> throw place.failure(key + " must be a list in [ ].");
    };
  }

  List<ConfigValue> members() {
    if (shape != Shape.OBJECT) {
      throw place.failure(key + " must be an object in { }.");
    }
    return children;
  }

  /** Shows the value, so it is not for a password or a URL. */
  AccioException mustBe(String expected) {
    return place.failure(key + " must be " + expected + ", not \"" + content + "\".");
  }

  /** Not the content, which may be a password. */
  @Override
  public String toString() {
    return place.describe(key);
  }
}
