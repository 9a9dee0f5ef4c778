package io.accio.source.duckdb;

import io.accio.catalog.Declarations;
import io.accio.catalog.Table;
import io.accio.catalog.TableEntry;
import io.accio.dialect.Syntax;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.DetailedCatalog;
import io.accio.source.jdbc.ResultSets;
import io.accio.source.jdbc.TableColumn;
import io.accio.source.jdbc.ZoneUses;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the catalog of the one database file that a connection has open. */
record DuckDbCatalog(String source, Syntax syntax) implements DetailedCatalog {
  private static final String DATABASE =
      "SELECT database_name FROM duckdb_databases() WHERE NOT internal";

  private static final String SCHEMAS =
      "SELECT schema_name FROM duckdb_schemas() WHERE database_name = ? ORDER BY 1";

  private static final String RELATIONS =
      """
      SELECT table_name, table_type FROM information_schema.tables
      WHERE table_catalog = ? AND table_schema = ?""";

  /** DESCRIBE binds a view anew, where the catalog has the types that it had when it was made. */
  private static final String COLUMNS =
      "SELECT column_name, column_type, \"null\" = 'YES', key = 'PRI' FROM (DESCRIBE %s)";

  @Override
  public String defaultSchema(Connection connection) {
    return "main";
  }

  @Override
  public List<String> schemas(Connection connection) throws SQLException {
    return ResultSets.strings(connection, SCHEMAS, database(connection));
  }

  @Override
  public List<TableEntry> tables(Connection connection, String schema) throws SQLException {
    return ResultSets.query(
        connection, RELATIONS + " ORDER BY 1", DuckDbCatalog::entry, database(connection), schema);
  }

  @Override
  public boolean dependsOnTimeZone(Connection connection, Table view) throws SQLException {
    return ZoneUses.anyIn(connection, view, view.schema(), "TIMESTAMP WITH TIME ZONE");
  }

  @Override
  public List<Path> files(Connection connection, Table table) throws SQLException {
    String file =
        ResultSets.strings(connection, "SELECT path FROM duckdb_databases() WHERE NOT internal")
            .get(0);
    return List.of(Path.of(file), Path.of(file + ".wal"));
  }

  @Override
  public DetailReader detailReader() {
    return new DuckDbDetails(this);
  }

  @Override
  public Declarations declarations() {
    return new DuckDbDeclarations();
  }

  @Override
  public Optional<Table> table(Connection connection, String schema, String name)
      throws SQLException {
    String database = database(connection);
    List<TableEntry> entries =
        ResultSets.query(
            connection,
            RELATIONS + " AND table_name = ?",
            DuckDbCatalog::entry,
            database,
            schema,
            name);
    if (entries.isEmpty()) {
      return Optional.empty();
    }
    Table.Form form = entries.get(0).form();
    boolean view = form == Table.Form.VIEW;
    String from =
        Stream.of(database, schema, name).map(syntax::identifier).collect(Collectors.joining("."));
    List<TableColumn> columns =
        ResultSets.query(
            connection,
            COLUMNS.formatted(from),
            row ->
                new TableColumn(
                    form,
                    DuckDbColumns.of(row.getString(1), row.getString(2), view || row.getBoolean(3)),
                    !view && row.getBoolean(4) ? 1 : 0));
    return TableColumn.assemble(source, schema, name, from, columns);
  }

  private static TableEntry entry(ResultSet row) throws SQLException {
    boolean view = row.getString("table_type").equals("VIEW");
    return new TableEntry(row.getString("table_name"), view ? Table.Form.VIEW : Table.Form.TABLE);
  }

  static String database(Connection connection) throws SQLException {
    return ResultSets.strings(connection, DATABASE).get(0);
  }
}
