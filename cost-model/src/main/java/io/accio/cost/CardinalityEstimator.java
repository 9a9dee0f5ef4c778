package io.accio.cost;

import io.accio.catalog.Table;
import io.accio.source.Plugin;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Asks a source how many rows to expect. A source's {@code cardEstType} chooses one by name.
 *
 * <p>An estimator must be quick: it never scans a big table or waits long for a lock. If it throws,
 * the query is planned without its answer. The caller ends any transaction that it starts.
 */
public interface CardinalityEstimator extends Plugin {
  TableStatistics statistics(Connection connection, Table table) throws SQLException;

  /** The source's opinion of a query in its own SQL, if it has one. */
  Optional<Estimate> explain(Connection connection, String sql) throws SQLException;
}
