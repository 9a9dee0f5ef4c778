package io.accio.cost;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.accio.catalog.SqlFunction;
import io.accio.catalog.Table;
import io.accio.config.EventLog;
import io.accio.config.LocalConfig;
import io.accio.config.Operation;
import io.accio.config.SourceConfig;
import io.accio.source.Plugins;
import io.accio.source.Source;
import io.accio.source.Sources;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/**
 * Everything that the planner asks about sizes and costs, answered by each source's plug-ins. Costs
 * are roughly nanoseconds. Safe to share between threads.
 */
public final class Estimates {
  private static final double NANOSECONDS_PER_FACTOR = 10;
  private static final double ORDINARY_ROW_BYTES = 48;

  /** The part of an ordinary row's transfer that a row of no width would also cost. */
  private static final double ROW_OVERHEAD = 0.25;

  /** About the bytes that a protocol adds to a row of a few columns. */
  private static final double ROW_FRAMING = 20;

  private static final Duration LIFETIME = Duration.ofMinutes(5);
  private static final int CACHED_TABLES = 10_000;
  private static final int CACHED_SQL_CHARACTERS = 4_000_000;

  private record Estimators(CardinalityEstimator cardinalities, CostEstimator costs) {}

  private record SourceTable(Source source, Table table) {}

  private record Query(Source source, String sql) {}

  private final Sources sources;
  private final LocalConfig local;
  private final CostEstimator localCosts = new DuckDbCostEstimator();
  private final LoadingCache<Source, Estimators> bySource =
      Caffeine.newBuilder().weakKeys().build(Estimates::choose);
  private final Cache<SourceTable, TableStatistics> tables =
      Caffeine.newBuilder().maximumSize(CACHED_TABLES).expireAfterWrite(LIFETIME).build();
  private final NetworkMeasurements network = new NetworkMeasurements();
  private final ObservedRowCounts observations = new ObservedRowCounts();
  private final Cache<Query, Estimate> queries =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_SQL_CHARACTERS)
          .<Query, Estimate>weigher((query, estimate) -> query.sql().length())
          .expireAfterWrite(LIFETIME)
          .build();

  /** Fails if a source names an estimator that does not exist. Connects to nothing. */
  public Estimates(Sources sources, LocalConfig local) {
    this.sources = sources;
    this.local = local;
    sources.names().stream().map(sources::get).forEach(this::estimators);
  }

  /** The table's statistics, or {@link TableStatistics#UNKNOWN} if its source gives none. */
  public TableStatistics statistics(Table table) {
    if (table.form() == Table.Form.NATIVE_QUERY) {
      return TableStatistics.UNKNOWN;
    }
    Source source = sources.get(table.source());
    CardinalityEstimator estimator = estimators(source).cardinalities();
    return ask(
            tables,
            new SourceTable(source, table),
            source,
            session -> Optional.of(estimator.statistics(session, table)))
        .orElse(TableStatistics.UNKNOWN);
  }

  /** The source's opinion of a query in its own SQL; empty if it has none, or fails to give it. */
  public Optional<Estimate> explain(Source source, String sql) {
    CardinalityEstimator estimator = estimators(source).cardinalities();
    return ask(queries, new Query(source, sql), source, session -> estimator.explain(session, sql));
  }

  public double cost(Source source, Operation operation, double rows) {
    return estimators(source).costs().factor(operation, source.config().costFactors())
        * rows
        * NANOSECONDS_PER_FACTOR;
  }

  public double localCost(Operation operation, double rows) {
    return localCosts.factor(operation, local.costFactors()) * rows * NANOSECONDS_PER_FACTOR;
  }

  /** The cost of bringing rows from the source into the local engine. */
  public double transferCost(Source source, double rows, double bytesPerRow) {
    double weight = ROW_OVERHEAD + (1 - ROW_OVERHEAD) * bytesPerRow / ORDINARY_ROW_BYTES;
    return cost(source, Operation.TRANSFER, rows * weight)
        + networkCost(source, rows * (bytesPerRow + ROW_FRAMING));
  }

  /** What the network adds to sending so many bytes to or from the source. */
  public double networkCost(Source source, double bytes) {
    return network.of(source).perByte() * bytes;
  }

  /** What the network adds to each query that the source is sent. */
  public double roundTripCost(Source source) {
    return network.of(source).latency();
  }

  /** Notes how long a finished read took, from sending its query to its last row. */
  public void observeRead(Source source, long bytes, Duration time) {
    network.observe(source, bytes, time);
  }

  public ObservedRowCounts observations() {
    return observations;
  }

  private Estimators estimators(Source source) {
    return bySource.get(source);
  }

  private static Estimators choose(Source source) {
    SourceConfig config = source.config();
    return new Estimators(
        Plugins.choose(
            CardinalityEstimator.class, source, "cardEstType", config.cardinalityEstimator()),
        Plugins.choose(CostEstimator.class, source, "costEstType", config.costEstimator()));
  }

  /** Asks outside the cache's lock, where waiting for a connection can be interrupted. */
  private static <K, V> Optional<V> ask(
      Cache<K, V> cache, K key, Source source, SqlFunction<Connection, Optional<V>> question) {
    V known = cache.getIfPresent(key);
    if (known != null) {
      return Optional.of(known);
    }
    try (Connection connection = source.connection()) {
      Optional<V> answer = question.apply(connection);
      answer.ifPresent(value -> cache.put(key, value));
      return answer;
    } catch (SQLException e) {
      // A plan can do without. If the trouble lasts, reading the source will report it.
      EventLog.ignored("A source gave no estimate", e);
      return Optional.empty();
    }
  }
}
