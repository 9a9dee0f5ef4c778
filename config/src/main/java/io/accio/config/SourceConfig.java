package io.accio.config;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One source, as its {@code NAME.json} describes it. A null setting is inferred from the URL.
 *
 * @param costFactors the factors under {@code costParams}; empty when the file has none
 */
public record SourceConfig(
    String name,
    String url,
    @Nullable String driver,
    @Nullable String username,
    @Nullable String password,
    @Nullable String dialect,
    @Nullable String cardinalityEstimator,
    @Nullable String costEstimator,
    @Nullable String partitioner,
    Set<Operation> disabledOperations,
    Map<Operation, Double> costFactors,
    PartitionConfig partition,
    int maxConnections,
    boolean nativeQueries,
    ChangesConfig changes) {
  static final int DEFAULT_MAX_CONNECTIONS = 8;

  public SourceConfig {
    disabledOperations = Set.copyOf(disabledOperations);
    costFactors = Map.copyOf(costFactors);
  }

  /** A source with nothing set but its URL. */
  public static SourceConfig of(String name, String url) {
    return new SourceConfig(
        name,
        url,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        Set.of(),
        Map.of(),
        PartitionConfig.DEFAULT,
        DEFAULT_MAX_CONNECTIONS,
        false,
        ChangesConfig.DEFAULT);
  }

  public SourceConfig withPartitioner(@Nullable String partitioner) {
    return tuned(partitioner, disabledOperations, costFactors, partition, maxConnections, changes);
  }

  public SourceConfig withDisabledOperations(Set<Operation> disabledOperations) {
    return tuned(partitioner, disabledOperations, costFactors, partition, maxConnections, changes);
  }

  public SourceConfig withCostFactors(Map<Operation, Double> costFactors) {
    return tuned(partitioner, disabledOperations, costFactors, partition, maxConnections, changes);
  }

  public SourceConfig withPartition(PartitionConfig partition) {
    return tuned(partitioner, disabledOperations, costFactors, partition, maxConnections, changes);
  }

  public SourceConfig withMaxConnections(int maxConnections) {
    return tuned(partitioner, disabledOperations, costFactors, partition, maxConnections, changes);
  }

  public SourceConfig withChanges(ChangesConfig changes) {
    return tuned(partitioner, disabledOperations, costFactors, partition, maxConnections, changes);
  }

  /** The connections that queries share: all but those kept for following the source's log. */
  public int pooledConnections() {
    return changes.log() ? maxConnections - ChangesConfig.CONNECTIONS : maxConnections;
  }

  private SourceConfig tuned(
      @Nullable String partitioner,
      Set<Operation> disabledOperations,
      Map<Operation, Double> costFactors,
      PartitionConfig partition,
      int maxConnections,
      ChangesConfig changes) {
    return new SourceConfig(
        name,
        url,
        driver,
        username,
        password,
        dialect,
        cardinalityEstimator,
        costEstimator,
        partitioner,
        disabledOperations,
        costFactors,
        partition,
        maxConnections,
        nativeQueries,
        changes);
  }

  /** Only the name: the URL may hold a password. */
  @Override
  public String toString() {
    return "source " + name;
  }
}
