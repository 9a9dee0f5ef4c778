package io.accio.workload.tpcds;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.FluentIterable;
import io.accio.workload.BenchmarkQuery;
import io.accio.workload.Layout;
import io.accio.workload.QueryFiles;
import io.accio.workload.TableDefinition;
import io.accio.workload.Workload;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** TPC-DS at one scale factor, with the specification's types and primary keys. */
public final class Tpcds implements Workload {

  /** Every other table's key is its first column. */
  private static final Map<String, List<String>> COMPOSITE_KEYS =
      Map.of(
          "store_sales", List.of("ss_item_sk", "ss_ticket_number"),
          "store_returns", List.of("sr_item_sk", "sr_ticket_number"),
          "catalog_sales", List.of("cs_item_sk", "cs_order_number"),
          "catalog_returns", List.of("cr_item_sk", "cr_order_number"),
          "web_sales", List.of("ws_item_sk", "ws_order_number"),
          "web_returns", List.of("wr_item_sk", "wr_order_number"),
          "inventory", List.of("inv_date_sk", "inv_item_sk", "inv_warehouse_sk"));

  private final Path queries;
  private final double scale;

  /**
   * Reads no file yet.
   *
   * @param queries a folder with {@code 01.sql} to {@code 99.sql}
   */
  public Tpcds(Path queries, double scale) {
    checkArgument(scale >= 1, "The scale must be 1 or more, or some queries divide by zero.");
    this.queries = queries;
    this.scale = scale;
  }

  @Override
  public String name() {
    return "tpcds-" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
  }

  @Override
  public List<TableDefinition> tables() {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .map(Tpcds::definition)
        .toList();
  }

  @Override
  public Iterable<List<@Nullable String>> rows(String name) {
    Table table = Table.getTable(name);
    Session session = Session.getDefaultSession().withScale(scale).withTable(table);
    // The generator gives a row together with those of its child table, or none for a gap.
    return FluentIterable.from(Results.constructResults(table, session))
        .filter(rows -> !rows.isEmpty())
        .transform(rows -> rows.get(0));
  }

  @Override
  public List<BenchmarkQuery> queries() {
    return QueryFiles.read(queries, "\\d{1,2}", "01.sql");
  }

  @Override
  public List<String> sources() {
    return List.of(Layout.FIRST_SOURCE, Layout.SECOND_SOURCE, "db3");
  }

  @Override
  public Map<String, List<List<String>>> namedLayouts() {
    return Map.of(
        "b",
        List.of(
            List.of("store_sales", "store_returns", "inventory"),
            List.of("catalog_sales", "catalog_returns", "web_sales", "web_returns")));
  }

  /**
   * PostgreSQL takes a few WITH queries for single rows, and would join them in loops for hours.
   */
  @Override
  public List<String> referenceIndexes() {
    return List.of(
        "CREATE INDEX ON item (i_category) INCLUDE (i_current_price)",
        "SET LOCAL enable_nestloop = off",
        "SET LOCAL jit = off",
        "SET LOCAL work_mem = '256MB'");
  }

  private static TableDefinition definition(Table table) {
    List<TableDefinition.Column> columns =
        Stream.of(table.getColumns())
            .map(column -> new TableDefinition.Column(name(column), type(column.getType())))
            .toList();
    return new TableDefinition(
        table.getName(),
        columns,
        COMPOSITE_KEYS.getOrDefault(table.getName(), List.of(columns.get(0).name())));
  }

  /** The generator misspells one. */
  private static String name(Column column) {
    return column.getName().equals("p_response_targe") ? "p_response_target" : column.getName();
  }

  private static String type(ColumnType type) {
    int precision = type.getPrecision().orElse(0);
    return switch (type.getBase()) {
      case IDENTIFIER, INTEGER -> "integer";
      case DATE -> "date";
      case TIME -> "time";
      case DECIMAL -> "decimal(%d,%d)".formatted(precision, type.getScale().orElseThrow());
      case CHAR -> "char(%d)".formatted(precision);
      case VARCHAR -> "varchar(%d)".formatted(precision);
    };
  }
}
