package io.accio.core;

import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.partition.KeyBounds;
import io.accio.source.Source;
import java.util.List;
import java.util.Optional;

/**
 * A pushdown's partitions as Spark's JDBC reader takes them: so many ranges of an integer column.
 * The first and last are open, so the bounds decide only how even they are.
 */
public record ColumnSplit(String column, long lowerBound, long upperBound, int partitions) {
  /** By a column that leads a primary key, as the source can read its ranges with no scan. */
  static Optional<ColumnSplit> find(
      Source source, List<Table> tables, List<PlanColumn> columns, int partitions) {
    for (Table table : tables) {
      Optional<Column> key = KeyBounds.key(table).filter(each -> each.type().kind().isInteger());
      for (PlanColumn column : columns) {
        if (key.isPresent() && column.origin().equals(table + "." + key.get().name())) {
          return KeyBounds.of(source, table, key.get())
              .filter(bounds -> bounds.least().compareTo(bounds.greatest()) < 0)
              .map(
                  bounds ->
                      new ColumnSplit(
                          column.name(),
                          bounds.least().longValueExact(),
                          bounds.greatest().longValueExact(),
                          partitions));
        }
      }
    }
    return Optional.empty();
  }
}
