package io.accio.source.detail;

import io.accio.source.jdbc.ResultSets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs catalog queries that are about a whole schema or one of its tables.
 *
 * @param only the table's name, or null for all
 */
public record SchemaQueries(Connection connection, String schema, @Nullable String only) {
  private static final Pattern TABLE_TEST = Pattern.compile("\\[(AND [^\\]]*\\?)\\]");

  /** Takes one row. */
  public interface RowHandler {
    void accept(ResultSet row) throws SQLException;
  }

  /**
   * Runs a query whose first parameter is the schema. The next is the table, in a condition in
   * square brackets that is left out for a whole schema, as in {@code [AND table_name = ?]}.
   */
  public void forEach(String sql, RowHandler handler) throws SQLException {
    Stream<String> names = Stream.concat(Stream.of(schema), Stream.ofNullable(only));
    ResultSets.query(
        connection,
        TABLE_TEST.matcher(sql).replaceFirst(only == null ? "" : "$1"),
        row -> {
          handler.accept(row);
          return true;
        },
        names.toArray(String[]::new));
  }

  /** A number that may be NULL. */
  public static @Nullable Long count(ResultSet row, String column) throws SQLException {
    long value = row.getLong(column);
    return row.wasNull() ? null : value;
  }
}
