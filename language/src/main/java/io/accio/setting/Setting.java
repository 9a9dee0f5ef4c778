package io.accio.setting;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.Suggestions;
import io.accio.types.Interval;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One setting: its name, its default, and how its values are read and shown. {@link Settings} lists
 * them all.
 *
 * @param changeable whether a user has reason to change it, so that it is offered and suggested
 * @param remembered whether it decides what a query means, so that a stored definition keeps it
 * @param reader throws an {@link AccioException} that says what is allowed
 * @param printer gives text that the reader takes
 */
public record Setting<T>(
    String name,
    String description,
    boolean changeable,
    boolean remembered,
    T defaultValue,
    Function<String, T> reader,
    Function<T, String> printer) {
  static final Duration INFINITY = Duration.ofMillis(Long.MAX_VALUE);

  private static final Map<String, Long> UNITS =
      ImmutableMap.of("d", 86_400_000L, "h", 3_600_000L, "min", 60_000L, "s", 1000L, "ms", 1L);
  private static final Pattern AMOUNT =
      Pattern.compile("\\+?((?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)\\s*(ms|s|min|h|d|)");

  Setting(
      String name,
      String description,
      boolean changeable,
      T defaultValue,
      Function<String, T> reader,
      Function<T, String> printer) {
    this(name, description, changeable, false, defaultValue, reader, printer);
  }

  /**
   * Marks it as one that decides what a query means. Its name, its default and its printed values
   * then belong to the store's format.
   */
  Setting<T> asRemembered() {
    return new Setting<>(name, description, changeable, true, defaultValue, reader, printer);
  }

  /** Marks it as one that is not offered to users. */
  Setting<T> unlisted() {
    return new Setting<>(name, description, false, remembered, defaultValue, reader, printer);
  }

  Setting<T> withDefault(T value) {
    return new Setting<>(name, description, changeable, remembered, value, reader, printer);
  }

  /** On or off. */
  static Setting<Boolean> flag(String name, String description, boolean defaultValue) {
    Function<String, Boolean> reader =
        text ->
            switch (Ascii.toLowerCase(text)) {
              case "on", "true", "t", "yes", "y", "1" -> true;
              case "off", "false", "f", "no", "n", "0" -> false;
              default -> throw invalid(name + " must be on or off.");
            };
    return new Setting<>(name, description, true, defaultValue, reader, on -> on ? "on" : "off");
  }

  /** One of some lower-case words, of which the first is the default. */
  static Setting<String> choice(String name, String description, String... choices) {
    List<String> words = List.of(choices);
    Function<String, String> reader =
        text -> {
          String word = Ascii.toLowerCase(text);
          if (!words.contains(word)) {
            throw invalid("The %s must be one of %s.".formatted(name, String.join(", ", words)))
                .withHint(Suggestions.didYouMean(word, words));
          }
          return word;
        };
    return new Setting<>(name, description, true, choices[0], reader, word -> word);
  }

  /** Any text. */
  static Setting<String> text(String name, String description, String defaultValue) {
    return new Setting<>(name, description, true, defaultValue, text -> text, text -> text);
  }

  /** A length of time, written as an interval, or {@code infinity}. */
  static Setting<Duration> duration(String name, String description, Duration defaultValue) {
    return new Setting<>(
        name, description, true, defaultValue, text -> readDuration(name, text), Setting::print);
  }

  /** A length of time where a bare number is milliseconds, and the default, 0, is no limit. */
  static Setting<Duration> timeout(String name, String description) {
    return new Setting<>(
        name, description, true, Duration.ZERO, text -> readTimeout(name, text), Setting::print);
  }

  /** One that tools set or ask for. It takes only its one value, in these spellings. */
  static Setting<String> fixed(String name, String description, String... spellings) {
    return read(
        name,
        description,
        spellings[0],
        text -> {
          if (Stream.of(spellings).noneMatch(text::equalsIgnoreCase)) {
            throw always(name, spellings[0]);
          }
          return spellings[0];
        });
  }

  /** Likewise, one that is always on or always off. */
  static Setting<String> fixedFlag(String name, String description, boolean on) {
    return on
        ? fixed(name, description, "on", "true", "t", "yes", "y", "1")
        : fixed(name, description, "off", "false", "f", "no", "n", "0");
  }

  /** Likewise, one whose reader takes all the values that mean the same here. */
  static Setting<String> read(
      String name, String description, String defaultValue, Function<String, String> reader) {
    return new Setting<>(name, description, false, defaultValue, reader, text -> text);
  }

  static AccioException always(String name, String value) {
    return new AccioException(
        ErrorCode.UNSUPPORTED, "The setting " + name + " is always " + value + ".");
  }

  private static Duration readTimeout(String name, String text) {
    Matcher amount = AMOUNT.matcher(text.strip());
    double millis =
        amount.matches()
            ? Math.rint(
                Double.parseDouble(amount.group(1)) * UNITS.getOrDefault(amount.group(2), 1L))
            : -1;
    if (millis < 0 || millis > Integer.MAX_VALUE) {
      throw new AccioException(
              ErrorCode.INVALID_ARGUMENT, name + " must be from 0 to 2147483647 milliseconds.")
          .withHint("Give a number, perhaps with one of the units ms, s, min, h and d.");
    }
    return Duration.ofMillis((long) millis);
  }

  private static Duration readDuration(String name, String text) {
    if (text.equalsIgnoreCase("infinity")) {
      return INFINITY;
    }
    // An interval would take a bare number for seconds, and PostgreSQL's settings for milliseconds.
    double millis = text.matches("\\s*[\\d.]*[1-9][\\d.]*\\s*") ? -1 : millis(text);
    if (millis < 0) {
      throw invalid(
          name + " must be a length of time with its unit, such as '10 min', or 0 or 'infinity'.");
    }
    return Duration.ofMillis((long) millis);
  }

  private static double millis(String interval) {
    try {
      return ((Interval) TextForm.parse(SqlType.INTERVAL, interval)).millis();
    } catch (AccioException noInterval) {
      return -1;
    }
  }

  /** In the largest unit that leaves a whole number, as PostgreSQL shows it. */
  private static String print(Duration duration) {
    long millis = duration.toMillis();
    if (millis == 0 || duration.equals(INFINITY)) {
      return millis == 0 ? "0" : "infinity";
    }
    var unit = Iterables.find(UNITS.entrySet(), each -> millis % each.getValue() == 0);
    return millis / unit.getValue() + unit.getKey();
  }

  private static AccioException invalid(String message) {
    return new AccioException(ErrorCode.INVALID_VALUE, message);
  }
}
