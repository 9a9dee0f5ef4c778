package io.accio.config;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The engine that finishes a query, as {@code local.json} describes it.
 *
 * @param memoryLimit in bytes; null leaves the choice to the engine
 */
public record LocalConfig(
    Map<Operation, Double> costFactors, @Nullable Long memoryLimit, TargetConfig target) {
  public static final LocalConfig DEFAULT = new LocalConfig(Map.of(), null, TargetConfig.DEFAULT);

  public LocalConfig {
    costFactors = Map.copyOf(costFactors);
  }
}
