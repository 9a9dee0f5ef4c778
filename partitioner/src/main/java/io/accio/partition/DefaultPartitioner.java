package io.accio.partition;

import io.accio.catalog.Table;
import io.accio.cost.TableStatistics;
import io.accio.source.Source;
import java.util.Optional;

/** Never splits. */
public final class DefaultPartitioner implements Partitioner {
  @Override
  public String name() {
    return DEFAULT;
  }

  @Override
  public Optional<Split> split(Source source, Table table, TableStatistics statistics) {
    return Optional.empty();
  }
}
