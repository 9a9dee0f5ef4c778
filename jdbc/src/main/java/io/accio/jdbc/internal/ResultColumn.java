package io.accio.jdbc.internal;

import io.accio.core.PlanColumn;
import io.accio.types.SqlType;
import java.util.List;

/** A column of a query's answer or of a metadata listing. */
record ResultColumn(String name, SqlType type) {
  static List<ResultColumn> of(List<PlanColumn> columns) {
    return columns.stream().map(column -> new ResultColumn(column.name(), column.type())).toList();
  }
}
