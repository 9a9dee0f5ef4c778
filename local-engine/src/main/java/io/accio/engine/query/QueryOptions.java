package io.accio.engine.query;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import io.accio.core.Optimization;
import io.accio.core.RewriteOptions;
import io.accio.core.Strategy;
import io.accio.engine.access.SessionUser;
import io.accio.setting.Settings;
import io.accio.types.Zone;
import java.time.Duration;
import java.util.Set;

/** All that a session has to say about how one query is bound and planned. */
public record QueryOptions(RewriteOptions options, Settings settings, SessionUser user) {
  private static final Set<Optimization> COPIES =
      Set.of(Optimization.REPLICAS, Optimization.VIEW_MATCHING);

  public static final QueryOptions DEFAULT =
      new QueryOptions(RewriteOptions.DEFAULT, Settings.DEFAULT, SessionUser.EMBEDDED);

  /** With settings that say what these options do, and the defaults where they ask for nothing. */
  public static QueryOptions of(RewriteOptions options, Settings defaults) {
    Settings settings = Settings.DEFAULT.over(defaults);
    if (options.strategy() != RewriteOptions.DEFAULT.strategy()) {
      settings = settings.with(Settings.STRATEGY.name(), options.strategy().name());
    }
    if (!allowsCopies(options)) {
      settings = settings.with(Settings.USE_COPIES.name(), "off");
    }
    return new QueryOptions(options, settings, SessionUser.EMBEDDED).with(settings);
  }

  /** With other settings, and the options changed to do what those say. */
  public QueryOptions with(Settings next) {
    Set<Optimization> disabled = options.disabled();
    if (next.get(Settings.USE_COPIES) != allowsCopies()) {
      disabled = allowsCopies() ? Sets.union(disabled, COPIES) : Sets.difference(disabled, COPIES);
    }
    Strategy strategy = Strategy.valueOf(Ascii.toUpperCase(next.get(Settings.STRATEGY)));
    return new QueryOptions(new RewriteOptions(strategy, disabled, options.target()), next, user);
  }

  public QueryOptions with(RewriteOptions other) {
    return new QueryOptions(other, settings, user);
  }

  public QueryOptions with(SessionUser other) {
    return new QueryOptions(options, settings, other);
  }

  public QueryOptions withoutCopies() {
    return with(options.without(COPIES.toArray(Optimization[]::new)));
  }

  public boolean allowsCopies() {
    return allowsCopies(options);
  }

  public Zone timeZone() {
    return settings.get(Settings.TIME_ZONE);
  }

  /** Zero asks for all that was committed before the query. */
  Duration maxStaleness() {
    return settings.get(Settings.MAX_STALENESS);
  }

  private static boolean allowsCopies(RewriteOptions options) {
    return COPIES.stream().anyMatch(options::allows);
  }
}
