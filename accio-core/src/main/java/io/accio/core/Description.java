package io.accio.core;

import io.accio.types.SqlType;
import java.util.List;

/** What a query takes and gives. */
public record Description(List<SqlType> parameters, List<PlanColumn> columns) {
  public Description {
    parameters = List.copyOf(parameters);
    columns = List.copyOf(columns);
  }
}
