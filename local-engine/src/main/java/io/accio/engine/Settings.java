package io.accio.engine;

import com.google.common.collect.Sets;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.Suggestions;
import io.accio.core.Optimization;
import io.accio.core.RewriteOptions;
import io.accio.core.Strategy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What SET changes in a session.
 *
 * @param maxStaleness how old a copy may be that stands in for a table; zero asks for all that was
 *     committed before the query
 */
public record Settings(RewriteOptions options, Duration maxStaleness) {
  public static final Settings DEFAULT = new Settings(RewriteOptions.DEFAULT);

  /** The settings that can be changed. */
  public static final List<String> NAMES = List.of("strategy", "max_staleness", "use_copies");

  private static final Set<Optimization> COPIES =
      Set.of(Optimization.REPLICAS, Optimization.VIEW_MATCHING);

  /** Tools set these when they connect. Each has one value here, under these spellings. */
  private static final Map<String, List<String>> FIXED =
      Map.of(
          "timezone", List.of("utc", "gmt", "etc/utc"),
          "client_encoding", List.of("utf8", "utf-8", "unicode"),
          "standard_conforming_strings", List.of("on", "true"));

  Settings(RewriteOptions options) {
    this(options, Duration.ZERO);
  }

  /** As {@code SET name = 'value'} would leave them. */
  public Settings with(String name, String value) {
    return set(name, value, this);
  }

  /** With no value, the setting goes back to what it is in {@code initial}. */
  Settings set(String name, @Nullable String typed, Settings initial) {
    String value = typed == null ? null : typed.toLowerCase(Locale.ROOT);
    if (name.equals("strategy")) {
      return with(
          options.withStrategy(value == null ? initial.options.strategy() : strategy(value)));
    } else if (name.equals("max_staleness")) {
      return new Settings(options, typed == null ? initial.maxStaleness : Staleness.parse(typed));
    } else if (name.equals("use_copies")) {
      Set<Optimization> off =
          value == null ? initial.options.disabled() : isOn(value) ? Set.of() : COPIES;
      return with(
          new RewriteOptions(
              options.strategy(),
              Sets.union(
                  Sets.difference(options.disabled(), COPIES), Sets.intersection(off, COPIES)),
              options.target()));
    } else if (name.equals("all") && value == null) {
      return initial;
    }
    List<String> spellings = FIXED.get(name);
    if (spellings == null) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED,
          "There is no setting %s. Those that can be changed are %s."
              .formatted(name, String.join(", ", NAMES)));
    } else if (value != null && !spellings.contains(value)) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED,
          "The setting " + name + " is always " + spellings.get(0).toUpperCase(Locale.ROOT) + ".");
    }
    return this;
  }

  Settings with(RewriteOptions other) {
    return new Settings(other, maxStaleness);
  }

  Settings withoutCopies() {
    return with(options.without(COPIES.toArray(Optimization[]::new)));
  }

  boolean allowsCopies() {
    return COPIES.stream().anyMatch(options::allows);
  }

  private static boolean isOn(String value) {
    if (!List.of("on", "true", "off", "false").contains(value)) {
      throw new AccioException(ErrorCode.INVALID_VALUE, "use_copies must be on or off.");
    }
    return value.equals("on") || value.equals("true");
  }

  private static Strategy strategy(String value) {
    List<String> names =
        Arrays.stream(Strategy.values()).map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
    if (!names.contains(value)) {
      throw new AccioException(
          ErrorCode.INVALID_VALUE,
          "The strategy must be one of "
              + String.join(", ", names)
              + "."
              + Suggestions.didYouMean(value, names));
    }
    return Strategy.valueOf(value.toUpperCase(Locale.ROOT));
  }
}
