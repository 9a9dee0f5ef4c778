package io.accio.cost;

import io.accio.config.Operation;
import java.util.Map;

/** The costs of a database that works a row at a time. */
public final class DefaultCostEstimator implements CostEstimator {
  @Override
  public String name() {
    return DEFAULT;
  }

  @Override
  public double factor(Operation operation, Map<Operation, Double> configured) {
    if (!configured.isEmpty()) {
      return configured.getOrDefault(operation, 1.0);
    }
    return switch (operation) {
      case LIMIT, UNION -> 1;
      case FILTER, PROJECT -> 3;
      case SCAN -> 6;
      case AGGREGATE -> 15;
      case JOIN -> 20;
      case TRANSFER -> 45;
      case SORT, WINDOW -> 50;
    };
  }
}
