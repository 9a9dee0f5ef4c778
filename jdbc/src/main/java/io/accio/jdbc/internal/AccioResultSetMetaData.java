package io.accio.jdbc.internal;

import java.lang.reflect.Method;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes the columns of a result. */
final class AccioResultSetMetaData extends JdbcObject<ResultSetMetaData> {
  private final List<ResultColumn> columns;

  AccioResultSetMetaData(List<ResultColumn> columns) {
    super(ResultSetMetaData.class);
    this.columns = columns;
  }

  public int getColumnCount() {
    return columns.size();
  }

  @Override
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    int number = arguments[0] instanceof Integer given ? given : 0;
    ResultColumn column = columns.get(Failures.checkedIndex("column", number, columns.size()));
    JdbcType type = JdbcType.of(column.type());
    return switch (method.getName()) {
      case "getColumnName", "getColumnLabel" -> column.name();
      case "getColumnType" -> type.code();
      case "getColumnTypeName" -> type.name();
      case "getColumnClassName" -> type.javaClass().getName();
      case "getColumnDisplaySize" -> type.displaySize();
      case "getPrecision" -> type.precision();
      case "getScale" -> type.scale();
      case "isSigned" -> type.isNumber();
      case "isCaseSensitive" -> type.isText();
      case "isNullable" -> ResultSetMetaData.columnNullableUnknown;
      case "getCatalogName", "getSchemaName", "getTableName" -> "";
      case "isSearchable", "isReadOnly" -> true;
      case "isAutoIncrement", "isCurrency", "isWritable", "isDefinitelyWritable" -> false;
      default -> super.otherwise(method, arguments);
    };
  }
}
