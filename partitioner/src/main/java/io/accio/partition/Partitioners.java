package io.accio.partition;

import io.accio.config.PartitionConfig;
import io.accio.cost.TableStatistics;
import io.accio.source.Plugins;
import io.accio.source.Source;

/** What all partitioners have in common. */
public final class Partitioners {
  private Partitioners() {}

  /** The source's partitioner. Finding it searches the class path, so keep the answer. */
  public static Partitioner of(Source source) {
    return Plugins.choose(
        Partitioner.class, source, "partitionType", source.config().partitioner());
  }

  /** How many parts the source's configuration wants a table of this size read in. */
  public static int parts(Source source, TableStatistics statistics) {
    PartitionConfig limits = source.config().partition();
    return (int)
        Math.min(
            limits.maxPartitions(), Math.ceil(statistics.rows() / limits.maxRowsPerPartition()));
  }
}
