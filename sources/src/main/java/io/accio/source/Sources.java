package io.accio.source;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.config.Services;
import io.accio.config.SourceConfig;
import io.accio.config.Suggestions;
import io.accio.dialect.Dialect;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The configured sources. Safe to share between threads. A name gives another {@link Source} once
 * its configuration has changed, so whatever is learned of a source is kept under that object.
 */
public final class Sources implements AutoCloseable {
  private static final String FALLBACK_DIALECT = "generic";

  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(2);
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(2);
  private static final Duration GLANCE = Duration.ofMillis(10);

  private final LocalConfig local;
  private volatile Map<String, Source> byName;

  private Sources(Map<String, Source> byName, LocalConfig local) {
    this.byName = byName;
    this.local = local;
  }

  /** Checks that every source has a dialect and a driver. Connects to nothing. */
  public static Sources open(Configuration configuration) {
    Sources sources = new Sources(Map.of(), configuration.local());
    sources.adopt(sources.with(configuration.sources()));
    return sources;
  }

  /**
   * Checks other sources, for {@link #adopt}. Those that have not changed are the same objects, and
   * the rest lend no connection yet.
   */
  public Sources with(List<SourceConfig> configs) {
    List<Dialect> dialects = Services.all(Dialect.class);
    Map<String, Source> next = new TreeMap<>();
    for (SourceConfig config : configs) {
      next.put(
          config.name(),
          find(config.name())
              .filter(present -> present.config().equals(config))
              .orElseGet(() -> create(config, dialects)));
    }
    return new Sources(next, local);
  }

  /**
   * Puts the result of {@link #with} in force. The new sources' borrowers wait until the old
   * sources have closed every connection, so that the two never exceed a cap together.
   */
  public void adopt(Sources next) {
    List<ConnectionPool> old = poolsMissingFrom(next);
    List<ConnectionPool> fresh = next.poolsMissingFrom(this);
    byName = next.byName;
    try {
      old.forEach(ConnectionPool::retire);
      awaitUnused(old, TIME_TO_FINISH);
      old.forEach(ConnectionPool::recall);
      awaitUnused(old, TIME_TO_STOP);
      old.forEach(ConnectionPool::close);
    } finally {
      fresh.forEach(ConnectionPool::open);
    }
  }

  /** The sources as they are now, whatever is adopted later. */
  public Sources asOfNow() {
    return new Sources(byName, local);
  }

  /** Those of the present sources that have such a name. They are not to be closed. */
  public Sources only(Predicate<String> name) {
    return new Sources(Maps.filterKeys(byName, name::test), local);
  }

  /** The names that mean another source, or none, in the other. */
  public List<String> differences(Sources other) {
    Map<String, Source> own = byName;
    Map<String, Source> others = other.byName;
    if (own.equals(others)) {
      return List.of();
    }
    return Sets.union(own.keySet(), others.keySet()).stream()
        .filter(name -> !Objects.equals(own.get(name), others.get(name)))
        .sorted()
        .toList();
  }

  /** Whether a name gives a source here and in the other, and the two show the same rows. */
  public boolean reachSameData(String name, Sources other) {
    return find(name)
        .flatMap(own -> other.find(name).filter(it -> it.config().reachesSameData(own.config())))
        .isPresent();
  }

  private Source create(SourceConfig config, List<Dialect> dialects) {
    Dialect dialect = dialectOf(config, dialects).forOneSource(local);
    dialect.check(config);
    return new Source(config, dialect);
  }

  private List<ConnectionPool> poolsMissingFrom(Sources other) {
    return differences(other).stream()
        .flatMap(name -> find(name).stream())
        .map(Source::pool)
        .toList();
  }

  private static void awaitUnused(List<ConnectionPool> pools, Duration limit) {
    long start = System.nanoTime();
    while (pools.stream().anyMatch(ConnectionPool::isInUse)
        && System.nanoTime() - start < limit.toNanos()) {
      Uninterruptibles.sleepUninterruptibly(GLANCE);
    }
  }

  private static Dialect dialectOf(SourceConfig config, List<Dialect> dialects) {
    String name = Objects.requireNonNullElse(config.dialect(), FALLBACK_DIALECT);
    // The Accio prototype's files call every database "postgres" that speaks a SQL like it.
    boolean byUrl = config.dialect() == null || name.equalsIgnoreCase("postgres");
    return dialects.stream()
        .filter(dialect -> byUrl && dialect.accepts(config.url()))
        .findFirst()
        .orElseGet(() -> Plugins.named(dialects, Dialect::name, config.name(), "dialect", name));
  }

  /** In alphabetical order. */
  public List<String> names() {
    return List.copyOf(byName.keySet());
  }

  public Optional<Source> find(String exactName) {
    return Optional.ofNullable(byName.get(exactName));
  }

  public Source get(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new AccioException(ErrorCode.UNKNOWN_TABLE, "There is no source " + name + ".")
                    .withHint(Suggestions.didYouMean(name, names())));
  }

  /** Closes every connection, also those in use. */
  @Override
  public void close() {
    byName.values().forEach(source -> source.pool().close());
  }
}
