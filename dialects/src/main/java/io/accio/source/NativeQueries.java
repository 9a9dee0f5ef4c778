package io.accio.source;

import io.accio.catalog.Column;
import io.accio.catalog.JdbcTypes;
import io.accio.catalog.Table;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Describes queries that users write in a source's own SQL. */
final class NativeQueries {
  private NativeQueries() {}

  static Table describe(Source source, Connection connection, String sql) throws SQLException {
    String text = sql.strip().replaceFirst(";$", "");
    if (text.contains(";")) {
      throw new AccioException(
          ErrorCode.NOT_ALLOWED, "native_query takes one statement. Remove the semicolon.");
    }
    try (PreparedStatement statement = connection.prepareStatement(text)) {
      ResultSetMetaData result = statement.getMetaData();
      if (result == null || result.getColumnCount() == 0) {
        throw new AccioException(
            ErrorCode.NOT_ALLOWED, "native_query takes a query, and this statement gives no rows.");
      }
      List<Column> columns = new ArrayList<>();
      for (int i = 1; i <= result.getColumnCount(); i++) {
        columns.add(Column.plain(result.getColumnLabel(i), JdbcTypes.of(result, i), true));
      }
      return new Table(
          source.name(), "", "native_query", text, Table.Form.NATIVE_QUERY, columns, List.of());
    }
  }
}
