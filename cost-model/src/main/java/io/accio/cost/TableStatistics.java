package io.accio.cost;

import java.util.Map;

/**
 * What a source knows of a table's size.
 *
 * @param pages in the source's own page size; 0 when unknown
 * @param columns by name, for those columns of which anything is known
 */
public record TableStatistics(double rows, long pages, Map<String, ColumnStatistics> columns) {
  /** The guess for a table of which nothing is known. */
  public static final TableStatistics UNKNOWN = ofRows(10_000);

  public TableStatistics {
    columns = Map.copyOf(columns);
  }

  public static TableStatistics ofRows(double rows) {
    return new TableStatistics(rows, 0, Map.of());
  }
}
