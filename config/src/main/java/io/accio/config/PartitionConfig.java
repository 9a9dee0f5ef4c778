package io.accio.config;

import java.io.Serializable;

/**
 * How a source's large reads are split.
 *
 * @param maxPartitions the most parts that one read is split into
 * @param maxRowsPerPartition a read of more rows than this is split
 * @param maxParallelism the most parts that are read at once
 * @param sparkInfo whether a plan also gives its splits as a column, bounds and a count
 */
public record PartitionConfig(
    int maxPartitions, long maxRowsPerPartition, int maxParallelism, boolean sparkInfo)
    implements Serializable {
  public static final PartitionConfig DEFAULT =
      new PartitionConfig(16, 200_000, Runtime.getRuntime().availableProcessors());

  public PartitionConfig(int maxPartitions, long maxRowsPerPartition, int maxParallelism) {
    this(maxPartitions, maxRowsPerPartition, maxParallelism, false);
  }
}
