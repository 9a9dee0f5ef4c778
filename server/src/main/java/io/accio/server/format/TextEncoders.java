package io.accio.server.format;

import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.Zone;
import io.accio.types.ZonedText;

/**
 * Prints stored values. The usual ones make no object, and the rest go through {@link TextForm}.
 */
final class TextEncoders {
  private static final String HEX = "0123456789abcdef";

  private TextEncoders() {}

  static ValueEncoder of(SqlType type, Zone zone) {
    return switch (type.stored().kind()) {
      case BOOLEAN -> (column, row, out) -> out.int8(column.bool(row) ? 't' : 'f');
      case SMALLINT -> (column, row, out) -> NumberDigits.decimal(column.int16(row), 0, out);
      case INTEGER -> (column, row, out) -> NumberDigits.decimal(column.int32(row), 0, out);
      case BIGINT -> (column, row, out) -> NumberDigits.decimal(column.int64(row), 0, out);
      case NUMERIC -> decimals(type.scale());
      case REAL -> (column, row, out) -> NumberDigits.real(column.real(row), out);
      case DOUBLE -> (column, row, out) -> NumberDigits.float8(column.float8(row), out);
      case BYTEA -> TextEncoders::bytea;
      case DATE -> (column, row, out) -> DateTimeDigits.date(column.int32(row), out);
      case TIME -> (column, row, out) -> DateTimeDigits.clock(column.int64(row), out);
      case TIMESTAMP ->
          type.kind() == Kind.TIMESTAMP
              ? (column, row, out) -> DateTimeDigits.timestamp(column.int64(row), out)
              : (column, row, out) -> DateTimeDigits.instant(column.int64(row), zone, out);
      case INTERVAL -> (column, row, out) -> out.text(column.interval(row).toString());
      default ->
          zone.isUtc() || !ZonedText.hasInstants(type)
              ? StoredColumn::copy
              : (column, row, out) -> out.text(ZonedText.print(type, column.text(row), zone));
    };
  }

  private static ValueEncoder decimals(int scale) {
    return (column, row, out) ->
        NumberDigits.decimal(column.high(row), column.low(row), scale, out);
  }

  private static void bytea(StoredColumn column, int row, OutputBuffer out) {
    out.int8('\\');
    out.int8('x');
    for (int at = column.start(row), end = column.start(row + 1); at < end; at++) {
      byte value = column.byteAt(at);
      out.int16(HEX.charAt(value >> 4 & 15) << Byte.SIZE | HEX.charAt(value & 15));
    }
  }
}
