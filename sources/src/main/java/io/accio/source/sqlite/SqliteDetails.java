package io.accio.source.sqlite;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.accio.catalog.Table;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.TableDetails.Attribute;
import io.accio.source.detail.TableDetails.Index;
import io.accio.source.detail.TableDetails.IndexPart;
import io.accio.source.detail.TableDetails.Summary;
import io.accio.source.detail.TableDetails.Uniqueness;
import io.accio.source.jdbc.ResultSets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Adds defaults, the queries of views, and the counts that ANALYZE left. */
final class SqliteDetails extends DetailReader {
  /** The indexes of keys are named so, and have no SQL. */
  private static final String AUTOMATIC = "sqlite_autoindex_";

  private static final String INDEXED_TABLES =
      "SELECT name, tbl_name FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL";
  private static final String DEFAULTS =
      "SELECT name, dflt_value FROM pragma_table_xinfo(?) WHERE dflt_value IS NOT NULL";
  private static final String VIEW = "SELECT sql FROM sqlite_schema WHERE name = ?";
  private static final String ANALYZED = "SELECT name FROM pragma_table_list('sqlite_stat1')";
  private static final String ROWS =
      "SELECT CAST(stat AS INTEGER) FROM sqlite_stat1 WHERE tbl = ? ORDER BY 1 DESC";

  SqliteDetails(SqliteCatalog catalog) {
    super(catalog);
  }

  @Override
  public Map<String, String> indexedTables(Connection connection, String schema)
      throws SQLException {
    return pairs(connection, INDEXED_TABLES);
  }

  @Override
  protected boolean keepsIndexName(String name) {
    return !name.startsWith(AUTOMATIC);
  }

  @Override
  protected Index unnamed(String table, Index index) {
    String columns = index.parts().stream().map(IndexPart::text).collect(joining("_"));
    return new Index(
        table + "_" + columns + "_key", Uniqueness.UNIQUE_CONSTRAINT, index.parts(), null);
  }

  @Override
  protected Summary summary(Connection connection, Table table) throws SQLException {
    if (table.form() == Table.Form.VIEW) {
      List<String> sql = ResultSets.strings(connection, VIEW, table.name());
      return Summary.NONE.withQuery(sql.isEmpty() ? null : queryOf(sql.get(0)));
    }
    List<Long> rows =
        ResultSets.strings(connection, ANALYZED).isEmpty()
            ? List.of()
            : ResultSets.query(connection, ROWS, row -> row.getLong(1), table.name());
    return new Summary(null, null, rows.isEmpty() ? null : rows.get(0), null);
  }

  @Override
  protected List<Attribute> attributes(Connection connection, Table table) throws SQLException {
    Map<String, String> defaults = pairs(connection, DEFAULTS, table.name());
    return table.columns().stream()
        .map(column -> Attribute.of(column, defaults.get(column.name()), null))
        .toList();
  }

  private static Map<String, String> pairs(Connection connection, String sql, String... parameters)
      throws SQLException {
    return ImmutableMap.copyOf(
        ResultSets.query(
            connection, sql, row -> Map.entry(row.getString(1), row.getString(2)), parameters));
  }
}
