package io.accio.config;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The engine that finishes a query, as {@code local.json} describes it.
 *
 * @param memoryLimit in bytes; null for the default, which {@link #memory} gives
 * @param storage the folder in which views and local tables outlast the process; null for none
 * @param queueTimeout the longest that a statement waits for its turn at the memory
 * @param settings the values that sessions start with, by name, as SET would be given them
 */
public record LocalConfig(
    Map<Operation, Double> costFactors,
    @Nullable Long memoryLimit,
    TargetConfig target,
    @Nullable Path storage,
    Duration queueTimeout,
    Map<String, String> settings,
    ServerConfig server) {
  static final Duration DEFAULT_QUEUE_TIMEOUT = Duration.ofMinutes(10);

  public static final LocalConfig DEFAULT =
      new LocalConfig(Map.of(), null, TargetConfig.DEFAULT, null);

  public LocalConfig {
    costFactors = Map.copyOf(costFactors);
    settings = Map.copyOf(settings);
  }

  public LocalConfig(
      Map<Operation, Double> costFactors,
      @Nullable Long memoryLimit,
      TargetConfig target,
      @Nullable Path storage) {
    this(
        costFactors,
        memoryLimit,
        target,
        storage,
        DEFAULT_QUEUE_TIMEOUT,
        Map.of(),
        ServerConfig.DEFAULT);
  }

  /** The storage of a server whose configuration, in this folder, names none. */
  public static Path serverStorage(Path configuration) {
    return configuration.toAbsolutePath().normalize().resolve("store");
  }

  /** The folder that holds the store's files, given the configured one. */
  public static Path storeFolder(Path storage) {
    return storage.toAbsolutePath().normalize().resolve("accio-store");
  }

  /** The limit in bytes, or else a quarter of the machine's or container's memory. */
  public long memory() {
    return memoryLimit != null
        ? memoryLimit
        : ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                .getTotalMemorySize()
            / 4;
  }

  /** The keys of {@code local.json} in which the other differs, and that a running engine keeps. */
  public List<String> keysThatNeedRestart(LocalConfig other) {
    List<String> keys = new ArrayList<>();
    if (!Objects.equals(memoryLimit, other.memoryLimit)) {
      keys.add("memoryLimit");
    }
    if (!queueTimeout.equals(other.queueTimeout)) {
      keys.add("queueTimeoutSeconds");
    }
    if (!Objects.equals(storage, other.storage)) {
      keys.add("storage");
    }
    return List.copyOf(keys);
  }

  public LocalConfig withMemoryLimit(@Nullable Long bytes) {
    return new LocalConfig(costFactors, bytes, target, storage, queueTimeout, settings, server);
  }

  public LocalConfig withStorage(Path folder) {
    return new LocalConfig(
        costFactors, memoryLimit, target, folder, queueTimeout, settings, server);
  }

  public LocalConfig withServer(ServerConfig other) {
    return new LocalConfig(
        costFactors, memoryLimit, target, storage, queueTimeout, settings, other);
  }

  public LocalConfig withSettings(Map<String, String> defaults) {
    return new LocalConfig(
        costFactors, memoryLimit, target, storage, queueTimeout, defaults, server);
  }
}
