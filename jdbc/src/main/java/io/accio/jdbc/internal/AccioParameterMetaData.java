package io.accio.jdbc.internal;

import io.accio.types.SqlType;
import java.lang.reflect.Method;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes parameters by the types that their places in the query give them. */
final class AccioParameterMetaData extends JdbcObject<ParameterMetaData> {
  private final List<SqlType> types;

  AccioParameterMetaData(List<SqlType> types) {
    super(ParameterMetaData.class);
    this.types = types;
  }

  public int getParameterCount() {
    return types.size();
  }

  @Override
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    int number = arguments[0] instanceof Integer given ? given : 0;
    JdbcType type =
        JdbcType.of(types.get(Failures.checkedIndex("parameter", number, types.size())));
    return switch (method.getName()) {
      case "getParameterType" -> type.code();
      case "getParameterTypeName" -> type.name();
      case "getParameterClassName" -> type.javaClass().getName();
      case "getParameterMode" -> ParameterMetaData.parameterModeIn;
      case "getPrecision" -> type.precision();
      case "getScale" -> type.scale();
      case "isSigned" -> type.isNumber();
      case "isNullable" -> ParameterMetaData.parameterNullable;
      default -> super.otherwise(method, arguments);
    };
  }
}
