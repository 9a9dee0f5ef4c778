package io.accio.source.duckdb;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.accio.catalog.Column;
import io.accio.catalog.Table;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.DetailsCollector;
import io.accio.source.detail.SchemaQueries;
import io.accio.source.detail.TableDetails;
import io.accio.source.detail.TableDetails.Attribute;
import io.accio.source.detail.TableDetails.Check;
import io.accio.source.detail.TableDetails.Deferral;
import io.accio.source.detail.TableDetails.ForeignKey;
import io.accio.source.detail.TableDetails.Index;
import io.accio.source.detail.TableDetails.IndexPart;
import io.accio.source.detail.TableDetails.QualifiedTable;
import io.accio.source.detail.TableDetails.Summary;
import io.accio.source.detail.TableDetails.Uniqueness;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a schema in a few queries, as each of DuckDB's lists is made whole for every query. */
final class DuckDbDetails extends DetailReader {
  private static final String WANTED =
      """
      database_name = (SELECT database_name FROM duckdb_databases() WHERE NOT internal)
        AND schema_name = ? [AND table_name = ?]""";
  private static final String TABLES =
      """
      SELECT table_name, comment, estimated_size, view_sql FROM (
        SELECT database_name, schema_name, table_name, comment, estimated_size, NULL AS view_sql
        FROM duckdb_tables()
        UNION ALL
        SELECT database_name, schema_name, view_name, comment, NULL, sql FROM duckdb_views())
      WHERE %s"""
          .formatted(WANTED);
  private static final String COLUMNS =
      """
      SELECT table_name, column_name, data_type, is_nullable, column_default, comment
      FROM duckdb_columns() WHERE %s ORDER BY column_index"""
          .formatted(WANTED);
  private static final String CONSTRAINTS =
      """
      SELECT table_name, constraint_name, constraint_type, expression, referenced_table,
        array_to_string(constraint_column_names, chr(0)) AS own,
        array_to_string(referenced_column_names, chr(0)) AS theirs
      FROM duckdb_constraints() WHERE %s"""
          .formatted(WANTED);
  private static final String INDEXES =
      """
      SELECT table_name, index_name, is_unique, array_to_string(expressions::VARCHAR[], chr(0)) AS parts
      FROM duckdb_indexes() WHERE %s"""
          .formatted(WANTED);
  private static final Pattern COLUMN =
      Pattern.compile("\"((?:[^\"]++|\"\")*+)\"|[\\p{L}_][\\p{L}\\d_]*");

  private final DuckDbCatalog catalog;

  DuckDbDetails(DuckDbCatalog catalog) {
    super(catalog);
    this.catalog = catalog;
  }

  @Override
  public List<TableDetails> tables(Connection connection, String schema, @Nullable String only)
      throws SQLException {
    SchemaQueries queries = new SchemaQueries(connection, schema, only);
    DetailsCollector details = new DetailsCollector();
    Set<String> views = new HashSet<>();
    queries.forEach(
        TABLES,
        row -> {
          String sql = row.getString("view_sql");
          if (sql != null) {
            views.add(row.getString("table_name"));
          }
          details.table(
              row.getString("table_name"),
              sql == null ? Table.Form.TABLE : Table.Form.VIEW,
              new Summary(
                  row.getString("comment"),
                  sql == null ? null : queryOf(sql).strip(),
                  SchemaQueries.count(row, "estimated_size"),
                  null),
              sql == null);
        });
    queries.forEach(
        COLUMNS,
        row -> {
          if (!views.contains(row.getString(1))) {
            Column column = DuckDbColumns.of(row.getString(2), row.getString(3), row.getBoolean(4));
            details.column(
                row.getString(1), Attribute.of(column, row.getString(5), row.getString(6)));
          }
        });
    for (String view : views) {
      viewColumns(queries, view)
          .forEach(each -> details.column(view, Attribute.of(each, null, null)));
    }
    queries.forEach(CONSTRAINTS, row -> collectConstraint(row, schema, details));
    queries.forEach(INDEXES, row -> details.index(row.getString("table_name"), index(row)));
    // A view that is broken fails only when it is asked for alone.
    return details.details().stream().filter(table -> !table.columns().isEmpty()).toList();
  }

  @Override
  public Map<String, String> indexedTables(Connection connection, String schema)
      throws SQLException {
    Map<String, String> tables = new HashMap<>();
    new SchemaQueries(connection, schema, null)
        .forEach(
            INDEXES, row -> tables.put(row.getString("index_name"), row.getString("table_name")));
    return tables;
  }

  /** DuckDB's list has the types that a view had when it was made. */
  private List<Column> viewColumns(SchemaQueries queries, String view) throws SQLException {
    try {
      return catalog
          .table(queries.connection(), queries.schema(), view)
          .map(Table::columns)
          .orElse(List.of());
    } catch (SQLException e) {
      if (queries.only() != null) {
        throw e;
      }
      return List.of();
    }
  }

  private static void collectConstraint(ResultSet row, String schema, DetailsCollector details)
      throws SQLException {
    String table = row.getString("table_name");
    String name = DetailsCollector.prefixed(table, row.getString("constraint_name"));
    List<String> columns = texts(row, "own");
    switch (row.getString("constraint_type")) {
      case "PRIMARY KEY" -> details.primaryKey(table, name, columns);
      case "UNIQUE" ->
          details.index(
              table,
              new Index(
                  name,
                  Uniqueness.UNIQUE_CONSTRAINT,
                  columns.stream().map(column -> IndexPart.column(column, false)).toList(),
                  null));
      case "CHECK" ->
          details.check(table, new Check(name, row.getString("expression"), columns, true));
      case "FOREIGN KEY" ->
          details.foreignKey(
              table,
              new ForeignKey(
                  name,
                  columns,
                  new QualifiedTable(schema, row.getString("referenced_table")),
                  texts(row, "theirs"),
                  'a',
                  'a',
                  false,
                  Deferral.NEVER,
                  true));
      default -> {}
    }
  }

  private static Index index(ResultSet row) throws SQLException {
    return new Index(
        row.getString("index_name"),
        row.getBoolean("is_unique") ? Uniqueness.UNIQUE : Uniqueness.NONE,
        texts(row, "parts").stream().map(DuckDbDetails::part).toList(),
        null);
  }

  private static IndexPart part(String sql) {
    Matcher column = COLUMN.matcher(sql);
    if (!column.matches()) {
      return new IndexPart(sql, false, false, false, false);
    }
    return IndexPart.column(
        column.group(1) == null ? sql : column.group(1).replace("\"\"", "\""), false);
  }

  /** A list cannot come from a child process as an array. */
  private static List<String> texts(ResultSet row, String column) throws SQLException {
    return Splitter.on('\0')
        .omitEmptyStrings()
        .splitToList(Strings.nullToEmpty(row.getString(column)));
  }
}
