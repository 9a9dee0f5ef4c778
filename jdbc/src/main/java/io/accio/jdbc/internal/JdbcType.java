package io.accio.jdbc.internal;

import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.UUID;

/**
 * One of our types as JDBC describes it.
 *
 * @param code from {@link Types}
 * @param javaClass what {@code getObject} gives
 * @param precision digits or characters; 0 for a number without a bound
 */
record JdbcType(int code, String name, Class<?> javaClass, int precision, int scale) {
  private static final int UNBOUNDED = Integer.MAX_VALUE;
  private static final int MICROSECONDS = 6;

  static JdbcType of(SqlType type) {
    Kind kind = type.kind();
    String name = kind.sqlName();
    int length = type.precision() == 0 ? UNBOUNDED : type.precision();
    return switch (kind) {
      case BOOLEAN -> new JdbcType(Types.BOOLEAN, name, Boolean.class, 1, 0);
      case SMALLINT -> new JdbcType(Types.SMALLINT, name, Integer.class, 5, 0);
      case INTEGER -> new JdbcType(Types.INTEGER, name, Integer.class, 10, 0);
      case BIGINT -> new JdbcType(Types.BIGINT, name, Long.class, 19, 0);
      case OID -> new JdbcType(Types.BIGINT, type.toString(), Long.class, 10, 0);
      case NUMERIC ->
          new JdbcType(Types.NUMERIC, name, BigDecimal.class, type.precision(), type.scale());
      case REAL -> new JdbcType(Types.REAL, name, Float.class, 9, 0);
      case DOUBLE -> new JdbcType(Types.DOUBLE, name, Double.class, 17, 0);
      case TEXT, ENUM, OPAQUE, UNKNOWN ->
          new JdbcType(
              Types.VARCHAR, length == UNBOUNDED ? "text" : "varchar", String.class, length, 0);
      case CITEXT, BYTE_CHAR ->
          new JdbcType(Types.VARCHAR, name.replace("\"", ""), String.class, length, 0);
      case BIT, VARBIT -> new JdbcType(Types.OTHER, name, String.class, length, 0);
      case CHAR -> new JdbcType(Types.CHAR, name, String.class, length, 0);
      case BYTEA -> new JdbcType(Types.VARBINARY, name, byte[].class, UNBOUNDED, 0);
      case UUID -> new JdbcType(Types.OTHER, name, UUID.class, 36, 0);
      case JSON, JSONB, INTERVAL -> new JdbcType(Types.OTHER, name, String.class, UNBOUNDED, 0);
      case DATE -> new JdbcType(Types.DATE, name, Date.class, 10, 0);
      case TIME -> new JdbcType(Types.TIME, name, Time.class, 15, MICROSECONDS);
      case TIMESTAMP -> new JdbcType(Types.TIMESTAMP, name, Timestamp.class, 26, MICROSECONDS);
      case TIMESTAMPTZ ->
          new JdbcType(Types.TIMESTAMP_WITH_TIMEZONE, name, OffsetDateTime.class, 29, MICROSECONDS);
      case COLLATED -> of(type.elementType());
      case ARRAY ->
          new JdbcType(Types.ARRAY, of(type.elementType()).name + "[]", Array.class, UNBOUNDED, 0);
      default -> new JdbcType(Types.OTHER, type.toString(), String.class, length, 0);
    };
  }

  boolean isNumber() {
    return Number.class.isAssignableFrom(javaClass);
  }

  boolean isText() {
    return code == Types.VARCHAR || code == Types.CHAR;
  }

  /** With room for a sign, a point and an exponent. */
  int displaySize() {
    return switch (code) {
      case Types.NUMERIC -> precision == 0 ? UNBOUNDED : precision + 3;
      case Types.REAL, Types.DOUBLE -> precision + 7;
      default -> isNumber() ? precision + 1 : precision;
    };
  }
}
