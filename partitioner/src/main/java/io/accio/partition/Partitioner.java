package io.accio.partition;

import io.accio.catalog.Table;
import io.accio.cost.TableStatistics;
import io.accio.source.Plugin;
import io.accio.source.Source;
import java.util.Optional;

/** Splits large reads. A source's {@code partitionType} chooses one by name. */
public interface Partitioner extends Plugin {
  /** Empty when the table is small, or its parts could not be read without scanning all of it. */
  Optional<Split> split(Source source, Table table, TableStatistics statistics);

  /**
   * A split in which rows that agree in the primary key's first column are in one part; empty if
   * the source cannot read such parts through an index.
   */
  default Optional<Split> splitByKey(Source source, Table table, int parts) {
    return Optional.empty();
  }
}
