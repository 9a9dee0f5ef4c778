package io.accio.workload.tpch;

import com.google.common.collect.Iterables;
import io.accio.workload.TableDefinition;
import io.accio.workload.TableDefinition.Column;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The eight tables and their rows. */
final class TpchTables {
  /** The specification's "fixed text", which the generator does not tell from "variable text". */
  private static final Set<String> FIXED_TEXT =
      Set.of(
          "c_phone",
          "c_mktsegment",
          "o_orderstatus",
          "o_orderpriority",
          "o_clerk",
          "l_returnflag",
          "l_linestatus",
          "l_shipinstruct",
          "l_shipmode",
          "p_mfgr",
          "p_brand",
          "p_container",
          "s_name",
          "s_phone",
          "n_name",
          "r_name");

  private TpchTables() {}

  static List<TableDefinition> definitions() {
    return List.of(
        define(TpchTable.REGION, "r_regionkey"),
        define(TpchTable.NATION, "n_nationkey"),
        define(TpchTable.SUPPLIER, "s_suppkey"),
        define(TpchTable.CUSTOMER, "c_custkey"),
        define(TpchTable.PART, "p_partkey"),
        define(TpchTable.PART_SUPPLIER, "ps_partkey", "ps_suppkey"),
        define(TpchTable.ORDERS, "o_orderkey"),
        define(TpchTable.LINE_ITEM, "l_orderkey", "l_linenumber"));
  }

  static Iterable<List<@Nullable String>> rows(String table, double scale, TextPool text) {
    Distributions words = Distributions.getDefaultDistributions();
    return switch (table) {
      case "region" -> asText(TpchTable.REGION, new RegionGenerator(words, text));
      case "nation" -> asText(TpchTable.NATION, new NationGenerator(words, text));
      case "supplier" ->
          asText(TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, words, text));
      case "customer" ->
          asText(TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, words, text));
      case "part" -> asText(TpchTable.PART, new PartGenerator(scale, 1, 1, words, text));
      case "partsupp" ->
          asText(TpchTable.PART_SUPPLIER, new PartSupplierGenerator(scale, 1, 1, text));
      case "orders" -> asText(TpchTable.ORDERS, new OrderGenerator(scale, 1, 1, words, text));
      case "lineitem" ->
          asText(TpchTable.LINE_ITEM, new LineItemGenerator(scale, 1, 1, words, text));
      default -> throw new IllegalArgumentException("TPC-H has no table " + table + ".");
    };
  }

  private static TableDefinition define(TpchTable<?> table, String... primaryKey) {
    List<Column> columns =
        table.getColumns().stream()
            .map(column -> new Column(column.getColumnName(), type(column) + " NOT NULL"))
            .toList();
    return new TableDefinition(table.getTableName(), columns, List.of(primaryKey));
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER, INTEGER -> "integer";
      case DATE -> "date";
      case DOUBLE -> "numeric(15,2)";
      case VARCHAR -> {
        String kind = FIXED_TEXT.contains(column.getColumnName()) ? "char" : "varchar";
        yield kind + "(" + column.getType().getPrecision().orElseThrow() + ")";
      }
    };
  }

  private static <E extends TpchEntity> Iterable<List<@Nullable String>> asText(
      TpchTable<E> table, Iterable<E> entities) {
    return Iterables.transform(entities, entity -> row(table, entity));
  }

  private static <E extends TpchEntity> List<@Nullable String> row(TpchTable<E> table, E entity) {
    List<@Nullable String> row = new ArrayList<>(table.getColumns().size());
    for (TpchColumn<E> column : table.getColumns()) {
      row.add(
          switch (column.getType().getBase()) {
            case IDENTIFIER -> Long.toString(column.getIdentifier(entity));
            case INTEGER -> Integer.toString(column.getInteger(entity));
            case DATE -> LocalDate.ofEpochDay(column.getDate(entity)).toString();
            case DOUBLE ->
                BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2).toString();
            case VARCHAR -> column.getString(entity);
          });
    }
    return row;
  }
}
