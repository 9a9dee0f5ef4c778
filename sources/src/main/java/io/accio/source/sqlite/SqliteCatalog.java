package io.accio.source.sqlite;

import io.accio.catalog.Column;
import io.accio.catalog.Column.BareEquality;
import io.accio.catalog.Declarations;
import io.accio.catalog.Table;
import io.accio.catalog.TableEntry;
import io.accio.dialect.Syntax;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.DetailedCatalog;
import io.accio.source.jdbc.ResultSets;
import io.accio.source.jdbc.TableColumn;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the catalog of a SQLite file, whose one schema is {@code main}. */
record SqliteCatalog(String source, Syntax syntax, StorageClasses storageClasses)
    implements DetailedCatalog {
  private static final String MAIN = "main";

  private static final String TABLES =
      """
      SELECT name, type AS form FROM sqlite_schema
      WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'
      ORDER BY 1""";

  /** A key that needs no index of its own is the row id, which can only be an integer. */
  private static final String COLUMNS =
      """
      SELECT t.type AS form, t.strict, c.name, c.type, c."notnull", c.pk, c.hidden,
        c.pk > 0 AND t.type = 'table'
          AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk') AS row_id
      FROM pragma_table_list(?1) t, pragma_table_xinfo(?1) c
      WHERE t.schema = 'main' AND t.name = ?1 AND c.hidden <> 1
      ORDER BY c.cid""";

  /** A row of {@link #COLUMNS}. */
  private record Listed(Table.Form form, SqliteColumns reader, String type, int keyPosition) {
    /** A view shows BLOB for a column that has no type in its table. */
    boolean isUntyped() {
      return reader.declaredAs(type).isEmpty() || (form == Table.Form.VIEW && type.equals("BLOB"));
    }

    TableColumn describe(Map<String, Set<String>> classes) {
      Column column =
          reader
              .holding(classes.getOrDefault(reader.name(), Set.of()))
              .or(() -> reader.declaredAs(type))
              .orElseGet(reader::anyText);
      return new TableColumn(form, column, keyPosition);
    }
  }

  @Override
  public String defaultSchema(Connection connection) {
    return MAIN;
  }

  @Override
  public List<String> schemas(Connection connection) {
    return List.of(MAIN);
  }

  @Override
  public List<TableEntry> tables(Connection connection, String schema) throws SQLException {
    return schema.equals(MAIN)
        ? ResultSets.query(
            connection, TABLES, row -> new TableEntry(row.getString("name"), form(row)))
        : List.of();
  }

  @Override
  public List<Path> files(Connection connection, Table table) throws SQLException {
    String file =
        ResultSets.strings(connection, "SELECT file FROM pragma_database_list WHERE name = 'main'")
            .get(0);
    return List.of(Path.of(file), Path.of(file + "-wal"));
  }

  @Override
  public DetailReader detailReader() {
    return new SqliteDetails(this);
  }

  @Override
  public Declarations declarations() {
    return new SqliteDeclarations();
  }

  @Override
  public Optional<Table> table(Connection connection, String schema, String name)
      throws SQLException {
    if (!schema.equals(MAIN)) {
      return Optional.empty();
    }
    // The pragmas answer from the schema as this connection last saw it, until it reads a table.
    ResultSets.strings(connection, "SELECT 1 FROM sqlite_schema LIMIT 1");
    List<Listed> listed = ResultSets.query(connection, COLUMNS, row -> column(name, row), name);
    Map<String, Set<String>> classes =
        storageClasses.of(
            connection,
            name,
            listed.stream().filter(Listed::isUntyped).map(each -> each.reader.name()).toList());
    List<TableColumn> columns = listed.stream().map(each -> each.describe(classes)).toList();
    // SQLite lets NULLs repeat in a key, and takes two spellings of one date for two values.
    boolean unique =
        columns.stream()
            .filter(row -> row.keyPosition() > 0)
            .map(TableColumn::column)
            .noneMatch(key -> key.nullable() || key.bareEquality() == BareEquality.UNUSABLE);
    if (!unique) {
      columns = columns.stream().map(TableColumn::outOfKey).toList();
    }
    return TableColumn.assemble(source, schema, name, syntax.identifier(name), columns);
  }

  private Listed column(String table, ResultSet row) throws SQLException {
    String type = row.getString("type");
    boolean rowId = row.getBoolean("row_id");
    SqliteColumns columns =
        new SqliteColumns(
            source + "." + table,
            row.getString("name"),
            !rowId && !row.getBoolean("notnull"),
            rowId
                || (row.getBoolean("strict")
                    && row.getInt("hidden") == 0
                    && !type.equalsIgnoreCase("ANY")));
    return new Listed(form(row), columns, type, row.getInt("pk"));
  }

  private static Table.Form form(ResultSet row) throws SQLException {
    return row.getString("form").equals("view") ? Table.Form.VIEW : Table.Form.TABLE;
  }
}
