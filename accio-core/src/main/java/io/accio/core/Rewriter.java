package io.accio.core;

import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.config.TargetConfig;
import io.accio.core.bind.Binder;
import io.accio.core.bind.BoundQuery;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.parse.Query;
import io.accio.parse.Statement.Select;
import io.accio.setting.Settings;
import io.accio.source.Sources;
import io.accio.target.LocalTables;
import io.accio.types.Zone;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites queries over several sources into plans. It holds the sources' connections and what it
 * has learned of their catalogs and statistics, so open one and share it between threads.
 *
 * <p>Every method reports a failure as an {@link AccioException}.
 */
public final class Rewriter implements AutoCloseable {

  private final Sources sources;
  private volatile Planner planner;
  private volatile LocalConfig configured;
  private volatile Settings defaults;

  private Rewriter(Sources sources, Planner planner, LocalConfig configured, Settings defaults) {
    this.defaults = defaults;
    this.configured = configured;
    this.sources = sources;
    this.planner = planner;
  }

  /** Reads a configuration folder. No source is contacted until a query names it. */
  public static Rewriter open(Path folder) {
    return open(Configuration.read(folder));
  }

  public static Rewriter open(Configuration configuration) {
    Settings defaults = defaults(configuration.local().settings());
    Sources sources = Sources.open(configuration);
    try {
      return new Rewriter(
          sources, new Planner(sources, configuration.local()), configuration.local(), defaults);
    } catch (RuntimeException e) {
      sources.close();
      throw e;
    }
  }

  /**
   * Plans a query for the target that {@code local.json} names, with the tables that it declares.
   */
  public RewritePlan rewrite(String sql) {
    TargetConfig target = configured.target();
    RewriteOptions options = RewriteOptions.DEFAULT.withTarget(target.name());
    return rewrite(sql, List.of(), options, new DeclaredTables(options.target(), target.tables()));
  }

  /**
   * Plans a query with a value for each {@code ?} or {@code $1}. A string is taken as a quoted
   * constant would be, so it can also stand for a date or a number.
   */
  public RewritePlan rewrite(
      String sql, List<@Nullable Object> parameters, RewriteOptions options) {
    return rewrite(sql, parameters, options, LocalTables.NONE);
  }

  /** Likewise, for a query that may also read tables which the target engine holds. */
  public RewritePlan rewrite(
      String sql, List<@Nullable Object> parameters, RewriteOptions options, LocalTables local) {
    return rewrite(Select.parse(sql), parameters, options, defaults, local, LocalCopies.NONE);
  }

  /** Likewise for a session, whose target may hold copies of some of the sources' data. */
  public RewritePlan rewrite(
      Select select,
      List<@Nullable Object> parameters,
      RewriteOptions options,
      Settings settings,
      LocalTables local,
      LocalCopies copies) {
    return Query.withinStack(
        () -> {
          BoundQuery query =
              Binder.bind(select, new FederatedCatalog(sources, local), settings, parameters);
          return planner.plan(
              planner.overCopies(query, options, copies),
              options,
              settings.get(Settings.TIME_ZONE),
              local);
        });
  }

  /** Checks a query and gives the types of its parameters and columns, without planning it. */
  public Description describe(String sql) {
    return describe(Select.parse(sql), defaults, LocalTables.NONE);
  }

  public Description describe(Select select, Settings settings, LocalTables local) {
    return Query.withinStack(
        () -> {
          BoundQuery query =
              Binder.bind(
                  select,
                  new FederatedCatalog(sources, local),
                  settings,
                  Collections.<@Nullable Object>nCopies(select.parameterCount(), null));
          return new Description(
              query.parameterTypes(),
              new PlanWriter(RewriteOptions.DEFAULT, Zone.UTC, local).answerColumns(query));
        });
  }

  /** The settings of {@code local.json}, which hold wherever no session has set others. */
  public Settings defaults() {
    return defaults;
  }

  public Sources sources() {
    return sources;
  }

  /**
   * Puts another configuration in force, or fails before anything has changed.
   *
   * @param around is given the new sources once they are checked, and the step that adopts them
   */
  public synchronized void reload(Configuration next, BiConsumer<Sources, Runnable> around) {
    Settings settings = defaults(next.local().settings());
    Sources coming = sources.with(next.sources());
    // This finds each source's plug-ins.
    var unused = new Planner(coming, next.local());
    around.accept(
        coming,
        () -> {
          boolean replaces =
              sources.differences(coming).stream().anyMatch(sources.names()::contains);
          sources.adopt(coming);
          if (!configured.costFactors().equals(next.local().costFactors())) {
            planner = new Planner(sources, next.local());
          } else if (replaces) {
            planner.forgetRowCounts();
          }
          configured = next.local();
          defaults = settings;
        });
  }

  @Override
  public void close() {
    sources.close();
  }

  private static Settings defaults(Map<String, String> configured) {
    Settings settings = Settings.NO_SESSION;
    try {
      for (var setting : configured.entrySet()) {
        settings = settings.with(setting.getKey(), setting.getValue());
      }
    } catch (AccioException e) {
      throw e.restated(ErrorCode.CONFIGURATION, "In the settings of local.json: " + e.problem());
    }
    return settings;
  }
}
