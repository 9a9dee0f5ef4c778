package io.accio.source.generic;

import io.accio.catalog.Column;
import io.accio.catalog.Declarations;
import io.accio.catalog.JdbcTypes;
import io.accio.catalog.Table;
import io.accio.catalog.Table.Form;
import io.accio.catalog.TableEntry;
import io.accio.dialect.Syntax;
import io.accio.source.detail.DetailReader;
import io.accio.source.detail.DetailedCatalog;
import io.accio.source.jdbc.ResultSets;
import io.accio.types.SqlType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Reads JDBC's metadata. A database without schemas has one whose name is empty. Keys and NOT NULL
 * are ignored, as many databases declare them and do not enforce them.
 */
record GenericCatalog(String source, Syntax syntax) implements DetailedCatalog {
  private record Relation(String schema, String name, String kind) {
    Form form() {
      return kind.endsWith("TABLE") ? Form.TABLE : Form.VIEW;
    }
  }

  @Override
  public String defaultSchema(Connection connection) throws SQLException {
    return Objects.requireNonNullElse(connection.getSchema(), "");
  }

  @Override
  public List<String> schemas(Connection connection) throws SQLException {
    List<String> schemas =
        ResultSets.read(connection.getMetaData().getSchemas(), row -> row.getString("TABLE_SCHEM"));
    return schemas.isEmpty() ? List.of("") : schemas;
  }

  @Override
  public List<TableEntry> tables(Connection connection, String schema) throws SQLException {
    return relations(connection, schema, "%").stream()
        .map(relation -> new TableEntry(relation.name(), relation.form()))
        .sorted(Comparator.comparing(TableEntry::name))
        .toList();
  }

  @Override
  public DetailReader detailReader() {
    return new GenericDetails(this);
  }

  @Override
  public Declarations declarations() {
    return new GenericDeclarations();
  }

  @Override
  public Optional<Table> table(Connection connection, String schema, String name)
      throws SQLException {
    Optional<Relation> relation =
        relations(connection, schema, pattern(connection.getMetaData(), name)).stream()
            .filter(candidate -> candidate.name().equals(name))
            .findFirst();
    if (relation.isEmpty()) {
      return Optional.empty();
    }
    String from =
        (schema.isEmpty() ? "" : syntax.identifier(schema) + ".") + syntax.identifier(name);
    Form form = relation.get().form();
    return Optional.of(
        new Table(source, schema, name, from, form, columns(connection, from), List.of()));
  }

  private static List<Relation> relations(Connection connection, String schema, String names)
      throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    String schemas = schema.isEmpty() ? null : pattern(metadata, schema);
    return ResultSets.read(
            metadata.getTables(connection.getCatalog(), schemas, names, null),
            row ->
                new Relation(
                    Objects.requireNonNullElse(row.getString("TABLE_SCHEM"), ""),
                    row.getString("TABLE_NAME"),
                    String.valueOf(row.getString("TABLE_TYPE"))))
        .stream()
        .filter(relation -> relation.schema().equals(schema))
        .filter(relation -> !relation.kind().matches(".*(INDEX|SEQUENCE|TYPE)"))
        .toList();
  }

  /** A pattern that matches at least this name, whichever way the driver escapes. */
  static String pattern(DatabaseMetaData metadata, String name) throws SQLException {
    String escape = metadata.getSearchStringEscape();
    return escape == null || escape.isEmpty() ? name : name.replace(escape, "_");
  }

  /** Asks a query, because that shows each type as reading will find it. */
  private static List<Column> columns(Connection connection, String from) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet empty = statement.executeQuery("SELECT * FROM " + from + " WHERE 1 = 0")) {
      ResultSetMetaData result = empty.getMetaData();
      return JdbcTypes.columns(
          result,
          i ->
              result.getColumnType(i) == Types.CHAR || result.getColumnType(i) == Types.NCHAR
                  ? SqlType.character(result.getPrecision(i))
                  : JdbcTypes.of(result, i));
    }
  }
}
