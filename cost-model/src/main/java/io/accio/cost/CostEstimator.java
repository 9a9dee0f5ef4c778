package io.accio.cost;

import io.accio.config.Operation;
import io.accio.source.Plugin;
import java.util.Map;

/** Says how dear each kind of work is at one site. */
public interface CostEstimator extends Plugin {
  /**
   * The cost of one row, where 1.0 is about ten nanoseconds. That of a transfer is for a row of
   * ordinary width.
   *
   * @param configured the site's {@code costParams}; empty when it has none
   */
  double factor(Operation operation, Map<Operation, Double> configured);
}
