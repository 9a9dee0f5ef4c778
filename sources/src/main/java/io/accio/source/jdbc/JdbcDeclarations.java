package io.accio.source.jdbc;

import io.accio.catalog.Declarations;
import io.accio.catalog.SqlFunction;
import io.accio.catalog.Table;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the metadata of the source's own driver. */
public class JdbcDeclarations implements Declarations {
  /** What the driver calls the things that we call schemas. */
  public enum Schemas {
    SCHEMAS,
    CATALOGS
  }

  /** One of the methods of {@link DatabaseMetaData} that are about one table. */
  protected interface Question {
    ResultSet ask(
        DatabaseMetaData metadata, @Nullable String catalog, @Nullable String schema, String table)
        throws SQLException;
  }

  private record KeyColumn(@Nullable String key, int position, String column) {}

  private final Schemas schemas;

  public JdbcDeclarations(Schemas schemas) {
    this.schemas = schemas;
  }

  @Override
  public Optional<PrimaryKey> primaryKey(Connection connection, Table table) throws SQLException {
    List<KeyColumn> columns =
        rows(
            connection,
            table,
            DatabaseMetaData::getPrimaryKeys,
            row ->
                new KeyColumn(
                    row.getString("PK_NAME"), row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME")));
    List<String> names =
        columns.stream()
            .sorted(Comparator.comparingInt(KeyColumn::position))
            .map(KeyColumn::column)
            .toList();
    return columns.stream().findFirst().map(first -> new PrimaryKey(first.key(), names));
  }

  @Override
  public List<IndexColumn> indexes(Connection connection, Table table) throws SQLException {
    return rows(
            connection,
            table,
            (metadata, catalog, schema, name) ->
                metadata.getIndexInfo(catalog, schema, name, false, true),
            JdbcDeclarations::indexColumn)
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  @Override
  public List<Reference> referencesFrom(Connection connection, Table table) throws SQLException {
    return rows(connection, table, DatabaseMetaData::getImportedKeys, this::reference);
  }

  @Override
  public List<Reference> referencesTo(Connection connection, Table table) throws SQLException {
    return rows(connection, table, DatabaseMetaData::getExportedKeys, this::reference);
  }

  /** The number that JDBC has for a foreign key's action. */
  public static int rule(String words) {
    return switch (words) {
      case "CASCADE" -> DatabaseMetaData.importedKeyCascade;
      case "RESTRICT" -> DatabaseMetaData.importedKeyRestrict;
      case "SET NULL" -> DatabaseMetaData.importedKeySetNull;
      case "SET DEFAULT" -> DatabaseMetaData.importedKeySetDefault;
      default -> DatabaseMetaData.importedKeyNoAction;
    };
  }

  /** A driver that lacks the method has nothing to declare. */
  protected final <T> List<T> rows(
      Connection connection, Table table, Question question, SqlFunction<ResultSet, T> reader)
      throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    String schema = table.schema().isEmpty() ? null : table.schema();
    try {
      return ResultSets.read(
          // A driver can be set to call them schemas after all, and ignores the other argument.
          question.ask(
              metadata,
              schemas == Schemas.CATALOGS ? schema : connection.getCatalog(),
              schema,
              table.name()),
          reader);
    } catch (SQLFeatureNotSupportedException e) {
      return List.of();
    }
  }

  /** Empty for the row of statistics that some drivers add. */
  private static Optional<IndexColumn> indexColumn(ResultSet row) throws SQLException {
    String index = row.getString("INDEX_NAME");
    String order = row.getString("ASC_OR_DESC");
    return index == null
        ? Optional.empty()
        : Optional.of(
            new IndexColumn(
                index,
                !row.getBoolean("NON_UNIQUE"),
                row.getInt("ORDINAL_POSITION"),
                row.getString("COLUMN_NAME"),
                order == null ? null : order.equals("D"),
                row.getString("FILTER_CONDITION")));
  }

  private Reference reference(ResultSet row) throws SQLException {
    return new Reference(
        row.getString("FK_NAME"),
        row.getInt("KEY_SEQ"),
        place(row, "FK"),
        place(row, "PK"),
        row.getInt("UPDATE_RULE"),
        row.getInt("DELETE_RULE"),
        row.getInt("DEFERRABILITY"));
  }

  private Place place(ResultSet row, String side) throws SQLException {
    String schema = row.getString(side + "TABLE_SCHEM");
    if (schema == null && schemas == Schemas.CATALOGS) {
      schema = row.getString(side + "TABLE_CAT");
    }
    return new Place(
        Objects.requireNonNullElse(schema, ""),
        row.getString(side + "TABLE_NAME"),
        row.getString(side + "COLUMN_NAME"));
  }
}
