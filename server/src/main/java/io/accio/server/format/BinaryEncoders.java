package io.accio.server.format;

import io.accio.engine.Session;
import io.accio.function.library.ObjectNames;
import io.accio.transfer.arrow.ArrowTimes;
import io.accio.types.CatalogTypes;
import io.accio.types.Interval;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import io.accio.types.Zone;
import java.util.HexFormat;

/**
 * Writes stored values in the binary format. The usual ones make no object, and the rest go through
 * their text and {@link BinaryOutput}.
 */
final class BinaryEncoders {
  private static final long SIXTEEN_DIGITS = 1_000_000_000_000_000L;

  private BinaryEncoders() {}

  static ValueEncoder of(SqlType type, Session session) {
    if (CatalogTypes.namesObjects(type)) {
      ObjectNames names = new ObjectNames(session.catalog().local().lookup().orElseThrow());
      return (column, row, out) ->
          BinaryOutput.write(type, names.withOids(type, column.text(row)), out);
    }
    return switch (type.kind()) {
      case BOOLEAN -> (column, row, out) -> out.int8(column.bool(row) ? 1 : 0);
      case SMALLINT -> (column, row, out) -> out.int16(column.int16(row));
      case OID -> (column, row, out) -> out.int32((int) column.int64(row));
      case INTEGER -> (column, row, out) -> out.int32(column.int32(row));
      case BIGINT, TIME -> (column, row, out) -> out.int64(column.int64(row));
      case NUMERIC -> numerics(type);
      case REAL -> (column, row, out) -> out.int32(Float.floatToIntBits(column.real(row)));
      case DOUBLE -> (column, row, out) -> out.int64(Double.doubleToLongBits(column.float8(row)));
      case BYTEA, TEXT, CHAR -> StoredColumn::copy;
      case UUID -> BinaryEncoders::uuid;
      case DATE -> BinaryEncoders::date;
      case TIMESTAMP, TIMESTAMPTZ -> BinaryEncoders::timestamp;
      case INTERVAL -> (column, row, out) -> BinaryOutput.interval(column.interval(row), out);
      default -> (column, row, out) -> BinaryOutput.write(type, column.text(row), out);
    };
  }

  private static ValueEncoder numerics(SqlType type) {
    ValueEncoder printer = TextEncoders.of(type, Zone.UTC);
    OutputBuffer text = new OutputBuffer();
    boolean fixed = type.isFixedNumeric();
    int scale = type.scale();
    return (column, row, out) -> {
      if (fixed && isShort(column.high(row), column.low(row))) {
        BinaryNumerics.write(column.low(row), scale, out);
      } else {
        text.truncate(0);
        printer.write(column, row, text);
        BinaryNumerics.write(text.array(), text.size(), out);
      }
    };
  }

  /** Whether an unscaled value has up to 15 digits. */
  private static boolean isShort(long high, long low) {
    return high == low >> 63 && low < SIXTEEN_DIGITS && low > -SIXTEEN_DIGITS;
  }

  private static void uuid(StoredColumn column, int row, OutputBuffer out) {
    for (int at = column.start(row), end = column.start(row + 1); at < end; at += 2) {
      at += column.byteAt(at) == '-' ? 1 : 0;
      out.int8(
          HexFormat.fromHexDigit(column.byteAt(at)) << 4
              | HexFormat.fromHexDigit(column.byteAt(at + 1)));
    }
  }

  private static void date(StoredColumn column, int row, OutputBuffer out) {
    int day = column.int32(row);
    if (DateTimeDigits.isPlainDay(day)) {
      out.int32(day - BinaryTimes.EPOCH_DAY);
    } else {
      BinaryOutput.write(SqlType.DATE, TextForm.format(SqlType.DATE, ArrowTimes.date(day)), out);
    }
  }

  private static void timestamp(StoredColumn column, int row, OutputBuffer out) {
    long micros = column.int64(row);
    if (DateTimeDigits.isPlainDay(micros / Interval.MICROS_PER_DAY)) {
      out.int64(micros - BinaryTimes.EPOCH_MICROS);
    } else {
      String text = TextForm.format(SqlType.TIMESTAMP, ArrowTimes.timestamp(micros));
      BinaryOutput.write(SqlType.TIMESTAMP, text, out);
    }
  }
}
