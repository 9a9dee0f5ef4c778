package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.RewriteOptions;
import io.accio.core.Strategy;
import io.accio.core.parse.Command;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What SET changes. */
final class Settings {
  /** Tools set these when they connect. Each has one value here, under these spellings. */
  private static final Map<String, List<String>> FIXED =
      Map.of(
          "timezone", List.of("utc", "gmt", "etc/utc"),
          "client_encoding", List.of("utf8", "utf-8", "unicode"),
          "standard_conforming_strings", List.of("on", "true"));

  private Settings() {}

  /** The options after the statement; {@code initial} are those that RESET goes back to. */
  static RewriteOptions apply(Command.Set set, RewriteOptions current, RewriteOptions initial) {
    String name = set.setting().text();
    String value = set.value() == null ? null : set.value().toLowerCase(Locale.ROOT);
    if (name.equals("strategy")) {
      return current.withStrategy(value == null ? initial.strategy() : strategy(value));
    } else if (name.equals("all") && value == null) {
      return initial;
    }
    List<String> spellings = FIXED.get(name);
    if (spellings == null) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED,
          "There is no setting " + set.setting() + ". The one that can be changed is strategy.");
    } else if (value != null && !spellings.contains(value)) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED,
          "The setting " + name + " is always " + spellings.get(0).toUpperCase(Locale.ROOT) + ".");
    }
    return current;
  }

  private static Strategy strategy(String value) {
    List<String> names =
        Arrays.stream(Strategy.values()).map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
    if (!names.contains(value)) {
      throw new AccioException(
          ErrorCode.INVALID_VALUE, "The strategy must be one of " + String.join(", ", names) + ".");
    }
    return Strategy.valueOf(value.toUpperCase(Locale.ROOT));
  }
}
