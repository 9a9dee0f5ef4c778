package io.accio.catalog;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Reads one source's catalog, a table at a time. Names are exact unless a method says otherwise.
 */
public interface Catalog {
  /** The schema that {@code source.table} means. */
  String defaultSchema(Connection connection) throws SQLException;

  List<String> schemas(Connection connection) throws SQLException;

  /**
   * Whether a schema is the database's own, with such things as its accounts, sessions and
   * statistics. Our own catalog and a grant on the whole source leave it out.
   */
  default boolean isSystemSchema(String schema) {
    return schema.equalsIgnoreCase("information_schema") || schema.equals("pg_catalog");
  }

  List<TableEntry> tables(Connection connection, String schema) throws SQLException;

  /** The names of {@link #tables}, where they are quicker to have alone. */
  default List<String> tableNames(Connection connection, String schema) throws SQLException {
    return tables(connection, schema).stream().map(TableEntry::name).toList();
  }

  Optional<Table> table(Connection connection, String schema, String name) throws SQLException;

  /**
   * Like {@link #table}, with the columns that queries do not see, and so with a key that has one.
   */
  default Optional<Table> tableWithInvisibleColumns(
      Connection connection, String schema, String name) throws SQLException {
    return table(connection, schema, name);
  }

  /** Whether {@link #table} would still give this description. Every query asks it. */
  default boolean isUnchanged(Connection connection, Table table) throws SQLException {
    return table(connection, table.schema(), table.name()).equals(Optional.of(table));
  }

  /**
   * Whether the rows of a view or a native query may depend on the time zone that it is read in.
   */
  default boolean dependsOnTimeZone(Connection connection, Table view) throws SQLException {
    return false;
  }

  /** The {@code p} of a column that is declared as {@code timestamp(p)} or {@code time(p)}. */
  default Optional<Integer> secondDigits(Connection connection, Table table, String column)
      throws SQLException {
    return Optional.empty();
  }

  /** The files on this machine that hold all of a table's rows, if any do. Some may not exist. */
  default List<Path> files(Connection connection, Table table) throws SQLException {
    return List.of();
  }

  /** The keys and indexes of its tables. */
  Declarations declarations();

  /** Its own functions, operators and casts, if queries may call those that Accio lacks. */
  default Optional<Routines> routines() {
    return Optional.empty();
  }

  /** A sentence on why something of this name, which a user can see, is not a table. */
  default Optional<String> whyNoTable(String name) {
    return Optional.empty();
  }

  /**
   * The columns that a query in the source's own SQL would give, without running it. The caller
   * ends any transaction that this starts.
   */
  default List<Column> describe(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      ResultSetMetaData result = statement.getMetaData();
      return result == null ? List.of() : JdbcTypes.columns(result, i -> JdbcTypes.of(result, i));
    }
  }
}
