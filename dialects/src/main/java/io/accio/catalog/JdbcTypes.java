package io.accio.catalog;

import io.accio.types.SqlType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;

/** Our types for those of JDBC, each wide enough for whatever a driver may mean by its own. */
public final class JdbcTypes {
  private static final SqlType UNSIGNED_BIGINT = SqlType.numeric(20, 0);

  private JdbcTypes() {}

  /** The type of a result's column. Those that JDBC has no name for are read as their text. */
  public static SqlType of(ResultSetMetaData result, int column) throws SQLException {
    boolean signed = result.isSigned(column);
    int precision = result.getPrecision(column);
    return switch (result.getColumnType(column)) {
      case Types.BOOLEAN -> SqlType.BOOLEAN;
      case Types.BIT -> precision <= 1 ? SqlType.BOOLEAN : SqlType.TEXT;
      case Types.TINYINT -> SqlType.SMALLINT;
      case Types.SMALLINT -> signed ? SqlType.SMALLINT : SqlType.INTEGER;
      case Types.INTEGER -> signed ? SqlType.INTEGER : SqlType.BIGINT;
      case Types.BIGINT -> signed ? SqlType.BIGINT : UNSIGNED_BIGINT;
      case Types.NUMERIC, Types.DECIMAL -> numeric(precision, result.getScale(column));
      case Types.REAL -> SqlType.REAL;
      case Types.FLOAT, Types.DOUBLE -> SqlType.DOUBLE;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> SqlType.BYTEA;
      case Types.DATE -> SqlType.DATE;
      case Types.TIME -> SqlType.TIME;
      case Types.TIMESTAMP -> SqlType.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> SqlType.TIMESTAMPTZ;
      default -> SqlType.TEXT;
    };
  }

  /** A numeric of this precision and scale, or a bare one if they do not bound its digits. */
  public static SqlType numeric(int precision, int scale) {
    return precision > 0 && scale >= 0 && scale <= precision
        ? SqlType.numeric(precision, scale)
        : SqlType.NUMERIC;
  }
}
