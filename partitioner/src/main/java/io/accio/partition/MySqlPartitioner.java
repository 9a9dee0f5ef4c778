package io.accio.partition;

import io.accio.catalog.Table;
import io.accio.cost.TableStatistics;
import io.accio.source.Source;
import java.util.Optional;

/** Splits into equal ranges of the primary key's first column, by which InnoDB stores rows. */
public final class MySqlPartitioner implements Partitioner {
  @Override
  public String name() {
    return "mysql";
  }

  @Override
  public boolean suits(String dialect) {
    return dialect.equals("mysql") || dialect.equals("mariadb");
  }

  @Override
  public Optional<Split> split(Source source, Table table, TableStatistics statistics) {
    return splitByKey(source, table, Partitioners.parts(source, statistics));
  }

  @Override
  public Optional<Split> splitByKey(Source source, Table table, int parts) {
    return KeyRanges.of(source, table, parts);
  }
}
