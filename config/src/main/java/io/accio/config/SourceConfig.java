package io.accio.config;

import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One source, as its {@code NAME.json} describes it. A null setting is inferred from the URL.
 *
 * @param costFactors the factors under {@code costParams}; empty when the file has none
 * @param timeout the longest wait for the source to send anything, or for a free connection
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
    Duration timeout,
    boolean nativeQueries,
    ChangesConfig changes)
    implements Serializable {
  static final int DEFAULT_MAX_CONNECTIONS = 8;
  static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);
  private static final Duration LONGEST_LOGIN = Duration.ofSeconds(15);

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
        DEFAULT_TIMEOUT,
        false,
        ChangesConfig.DEFAULT);
  }

  /** The longest wait for each step of opening a session. */
  public Duration loginTimeout() {
    return timeout.compareTo(LONGEST_LOGIN) < 0 ? timeout : LONGEST_LOGIN;
  }

  /** Whether the other surely shows the same rows, as it differs at most in password and tuning. */
  public boolean reachesSameData(SourceConfig other) {
    return url.equals(other.url)
        && Objects.equals(username, other.username)
        && Objects.equals(driver, other.driver)
        && Objects.equals(dialect, other.dialect);
  }

  public SourceConfig withPartitioner(@Nullable String partitioner) {
    return tuned(
        partitioner, disabledOperations, costFactors, partition, maxConnections, timeout, changes);
  }

  public SourceConfig withDisabledOperations(Set<Operation> disabledOperations) {
    return tuned(
        partitioner, disabledOperations, costFactors, partition, maxConnections, timeout, changes);
  }

  public SourceConfig withCostFactors(Map<Operation, Double> costFactors) {
    return tuned(
        partitioner, disabledOperations, costFactors, partition, maxConnections, timeout, changes);
  }

  public SourceConfig withPartition(PartitionConfig partition) {
    return tuned(
        partitioner, disabledOperations, costFactors, partition, maxConnections, timeout, changes);
  }

  public SourceConfig withMaxConnections(int maxConnections) {
    return tuned(
        partitioner, disabledOperations, costFactors, partition, maxConnections, timeout, changes);
  }

  public SourceConfig withTimeout(Duration timeout) {
    return tuned(
        partitioner, disabledOperations, costFactors, partition, maxConnections, timeout, changes);
  }

  public SourceConfig withUrl(String url) {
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
        timeout,
        nativeQueries,
        changes);
  }

  public SourceConfig withChanges(ChangesConfig changes) {
    return tuned(
        partitioner, disabledOperations, costFactors, partition, maxConnections, timeout, changes);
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
      Duration timeout,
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
        timeout,
        nativeQueries,
        changes);
  }

  /** Only the name: the URL may hold a password. */
  @Override
  public String toString() {
    return "source " + name;
  }
}
