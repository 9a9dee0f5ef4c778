package io.accio.source.generic;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.accio.catalog.Table;
import io.accio.source.jdbc.JdbcDeclarations;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Adds NOT NULL, which the catalog of an unknown database leaves out of its tables. */
final class GenericDeclarations extends JdbcDeclarations {
  record Declared(boolean notNull, @Nullable String defaultValue, @Nullable String comment) {}

  GenericDeclarations() {
    super(Schemas.SCHEMAS);
  }

  @Override
  public Set<String> unenforcedNotNull(Connection connection, Table table) throws SQLException {
    return Maps.filterValues(columns(connection, table), Declared::notNull).keySet();
  }

  /** By their names. */
  Map<String, Declared> columns(Connection connection, Table table) throws SQLException {
    return rows(
            connection,
            table,
            (metadata, catalog, schema, name) ->
                metadata.getColumns(
                    catalog,
                    schema == null ? null : GenericCatalog.pattern(metadata, schema),
                    GenericCatalog.pattern(metadata, name),
                    "%"),
            row -> declared(row, table))
        .stream()
        .flatMap(Optional::stream)
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (one, other) -> one));
  }

  /** The names went in as patterns, which other tables may match too. */
  private static Optional<Map.Entry<String, Declared>> declared(ResultSet row, Table table)
      throws SQLException {
    boolean own =
        table.schema().equals(Objects.requireNonNullElse(row.getString("TABLE_SCHEM"), ""))
            && table.name().equals(row.getString("TABLE_NAME"));
    String column = row.getString("COLUMN_NAME");
    boolean notNull = row.getInt("NULLABLE") == DatabaseMetaData.columnNoNulls;
    String comment = Strings.emptyToNull(row.getString("REMARKS"));
    return own
        ? Optional.of(
            Map.entry(column, new Declared(notNull, row.getString("COLUMN_DEF"), comment)))
        : Optional.empty();
  }
}
