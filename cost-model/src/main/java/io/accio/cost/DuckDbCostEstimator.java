package io.accio.cost;

import io.accio.config.Operation;
import java.util.Map;

/** The costs of DuckDB, as the local engine or as a source. */
public final class DuckDbCostEstimator implements CostEstimator {
  @Override
  public String name() {
    return "duckdb";
  }

  @Override
  public boolean suits(String dialect) {
    return dialect.equals("duckdb") || dialect.equals("files");
  }

  @Override
  public double factor(Operation operation, Map<Operation, Double> configured) {
    if (!configured.isEmpty()) {
      return configured.getOrDefault(operation, 1.0);
    }
    return switch (operation) {
      case LIMIT, UNION -> 0.1;
      case SCAN, FILTER, PROJECT -> 0.3;
      case AGGREGATE -> 1.5;
      case JOIN -> 2;
      case SORT, WINDOW -> 6;
      case TRANSFER -> 12;
    };
  }
}
