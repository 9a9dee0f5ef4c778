package io.accio.config;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The engine that finishes a query, as {@code local.json} describes it.
 *
 * @param memoryLimit in bytes; null leaves the choice to the engine
 * @param storage the folder in which views and local tables outlast the process; null for none
 */
public record LocalConfig(
    Map<Operation, Double> costFactors,
    @Nullable Long memoryLimit,
    TargetConfig target,
    @Nullable Path storage) {
  public static final LocalConfig DEFAULT =
      new LocalConfig(Map.of(), null, TargetConfig.DEFAULT, null);

  public LocalConfig {
    costFactors = Map.copyOf(costFactors);
  }

  public LocalConfig withMemoryLimit(@Nullable Long bytes) {
    return new LocalConfig(costFactors, bytes, target, storage);
  }

  public LocalConfig withStorage(Path folder) {
    return new LocalConfig(costFactors, memoryLimit, target, folder);
  }
}
