package io.accio.dialect.clickhouse;

import io.accio.dialect.Syntax;
import io.accio.target.Target;
import io.accio.types.SqlType;
import java.util.List;

/** ClickHouse as the engine that finishes a plan. */
public record ClickHouseTarget() implements Target {
  private static final Syntax SYNTAX = new ClickHouseSyntax();

  @Override
  public String name() {
    return "clickhouse";
  }

  @Override
  public Syntax syntax() {
    return SYNTAX;
  }

  @Override
  public List<String> setup(String sql) {
    return List.of(
        "SET enable_analyzer = 1",
        "SET join_use_nulls = 1",
        "SET join_default_strictness = 'ALL'",
        "SET cast_keep_nullable = 1",
        "SET transform_null_in = 0",
        "SET aggregate_functions_null_for_empty = 0",
        "SET empty_result_for_aggregation_by_empty_set = 0",
        "SET count_distinct_implementation = 'uniqExact'",
        "SET short_circuit_function_evaluation = 'enable'",
        "SET precise_float_parsing = 1",
        "SET output_format_decimal_trailing_zeros = 1",
        "SET session_timezone = 'UTC'",
        "SET max_query_size = 100000000");
  }

  @Override
  public String typeName(SqlType type) {
    return ClickHousePrimitives.nullable(type);
  }
}
