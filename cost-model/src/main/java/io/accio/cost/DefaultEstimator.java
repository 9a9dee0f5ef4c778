package io.accio.cost;

import io.accio.catalog.Table;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** Knows any JDBC source as far as its first rows: enough to tell small tables from large. */
public final class DefaultEstimator implements CardinalityEstimator {
  private static final int SMALL_TABLE_ROWS = 1_000;
  private static final int LARGE_TABLE_ROWS = 100_000;

  @Override
  public String name() {
    return DEFAULT;
  }

  @Override
  public TableStatistics statistics(Connection connection, Table table) throws SQLException {
    // Even the first row of a view may take long to compute.
    if (table.form() != Table.Form.TABLE) {
      return TableStatistics.UNKNOWN;
    }
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(SMALL_TABLE_ROWS);
      try (ResultSet result = statement.executeQuery("SELECT 1 FROM " + table.from())) {
        int rows = 0;
        while (result.next()) {
          rows++;
        }
        return TableStatistics.ofRows(rows < SMALL_TABLE_ROWS ? rows : LARGE_TABLE_ROWS);
      }
    }
  }

  @Override
  public Optional<Estimate> explain(Connection connection, String sql) {
    return Optional.empty();
  }
}
