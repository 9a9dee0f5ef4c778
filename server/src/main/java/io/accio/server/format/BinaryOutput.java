package io.accio.server.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import io.accio.transfer.arrow.ArrowTimes;
import io.accio.types.ArrayText;
import io.accio.types.Casts;
import io.accio.types.Inet;
import io.accio.types.Interval;
import io.accio.types.Kind;
import io.accio.types.Money;
import io.accio.types.PgType;
import io.accio.types.Range;
import io.accio.types.RowText;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a value of any type in the binary format, given its canonical text. */
final class BinaryOutput {
  static final int IPV4 = 2;
  static final int IPV6 = 3;
  static final int JSON_VERSION = 1;

  static final int EMPTY_RANGE = 1;
  static final int LOWER_INCLUSIVE = 2;
  static final int UPPER_INCLUSIVE = 4;
  static final int NO_LOWER = 8;
  static final int NO_UPPER = 16;

  private BinaryOutput() {}

  /** A {@code regclass} or its kin must be given as its oid. */
  static void write(SqlType type, String value, OutputBuffer out) {
    switch (type.kind()) {
      case BOOLEAN -> out.int8(value.equals("t") ? 1 : 0);
      case SMALLINT -> out.int16(Short.parseShort(value));
      case INTEGER, OID, REG -> out.int32((int) Long.parseLong(value));
      case BIGINT -> out.int64(Long.parseLong(value));
      case NUMERIC -> BinaryNumerics.write(value.getBytes(UTF_8), value.length(), out);
      case REAL -> out.int32(Float.floatToIntBits(Float.parseFloat(value)));
      case DOUBLE -> out.int64(Double.doubleToLongBits(Double.parseDouble(value)));
      case BYTEA -> out.bytes((byte[]) TextForm.parse(type, value));
      case UUID, MACADDR -> out.bytes(HexFormat.of().parseHex(value.replaceAll("[-:]", "")));
      case JSONB, JSONPATH -> {
        out.int8(JSON_VERSION);
        out.text(value);
      }
      case DATE -> out.int32(BinaryTimes.days((LocalDate) TextForm.parse(type, value)));
      case TIME -> out.int64(ArrowTimes.micros((LocalTime) TextForm.parse(type, value)));
      case TIMETZ -> timetz(value, out);
      // The canonical text of an instant is in UTC, so its offset adds nothing.
      case TIMESTAMP, TIMESTAMPTZ ->
          out.int64(BinaryTimes.micros((LocalDateTime) TextForm.parse(SqlType.TIMESTAMP, value)));
      case INTERVAL -> interval((Interval) TextForm.parse(type, value), out);
      case INET, CIDR -> inet(Inet.parse(value), type.kind() == Kind.CIDR, out);
      case MONEY -> out.int64(Money.parse(value).cents());
      case BIT, VARBIT -> bits(value, out);
      case BYTE_CHAR ->
          out.int8(Integer.parseInt(requireNonNull(Casts.apply(type, SqlType.INTEGER, value))));
      case RANGE -> range(Range.parse(type.elementType(), value), out);
      case ARRAY -> array(type.elementType(), ArrayText.parse(value), out);
      case VECTOR -> vector(type.elementType(), value, out);
      case ROW -> row(type, RowText.parse(type, value), out);
      case TEXT, CHAR, JSON, CITEXT, COLLATED, ENUM, OPAQUE, UNKNOWN -> out.text(value);
    }
  }

  static void interval(Interval interval, OutputBuffer out) {
    out.int64(interval.micros());
    out.int32(interval.days());
    out.int32(interval.months());
  }

  /** The offset is counted to the west. */
  private static void timetz(String value, OutputBuffer out) {
    int sign = Math.max(value.indexOf('+'), value.indexOf('-'));
    write(SqlType.TIME, value.substring(0, sign), out);
    out.int32(-ZoneOffset.of(value.substring(sign)).getTotalSeconds());
  }

  private static void inet(Inet inet, boolean network, OutputBuffer out) {
    out.int8(inet.family() == 4 ? IPV4 : IPV6);
    out.int8(inet.mask());
    out.int8(network ? 1 : 0);
    out.int8(inet.width() / Byte.SIZE);
    for (int shift = inet.width() - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      out.int8(inet.address().shiftRight(shift).intValue());
    }
  }

  private static void bits(String bits, OutputBuffer out) {
    out.int32(bits.length());
    String padded = bits + "0".repeat(Byte.SIZE - 1);
    for (int at = 0; at < bits.length(); at += Byte.SIZE) {
      out.int8(Integer.parseInt(padded, at, at + Byte.SIZE, 2));
    }
  }

  private static void range(Range range, OutputBuffer out) {
    Range.Bound lower = range.lower();
    Range.Bound upper = range.upper();
    out.int8(
        range.isEmpty()
            ? EMPTY_RANGE
            : (lower.value() == null ? NO_LOWER : lower.inclusive() ? LOWER_INCLUSIVE : 0)
                | (upper.value() == null ? NO_UPPER : upper.inclusive() ? UPPER_INCLUSIVE : 0));
    for (Range.Bound bound : List.of(lower, upper)) {
      if (bound.value() != null) {
        withLength(range.element(), bound.value(), out);
      }
    }
  }

  private static void array(SqlType element, ArrayText array, OutputBuffer out) {
    elements(element, array.lengths(), array.lowerBounds(), array.elements(), out);
  }

  /** It counts from 0, and has its one dimension even when it is empty. */
  private static void vector(SqlType element, String value, OutputBuffer out) {
    List<String> numbers = Splitter.on(' ').omitEmptyStrings().splitToList(value);
    elements(element, List.of(numbers.size()), List.of(0), numbers, out);
  }

  private static void elements(
      SqlType element,
      List<Integer> lengths,
      List<Integer> lowerBounds,
      List<? extends @Nullable String> values,
      OutputBuffer out) {
    out.int32(lengths.size());
    out.int32(values.stream().anyMatch(Objects::isNull) ? 1 : 0);
    out.int32(PgType.of(element).oid());
    for (int i = 0; i < lengths.size(); i++) {
      out.int32(lengths.get(i));
      out.int32(lowerBounds.get(i));
    }
    for (String value : values) {
      withLength(element, value, out);
    }
  }

  private static void row(SqlType type, List<@Nullable String> fields, OutputBuffer out) {
    out.int32(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      out.int32(PgType.of(type.fields().get(i)).oid());
      withLength(type.fields().get(i), fields.get(i), out);
    }
  }

  private static void withLength(SqlType type, @Nullable String value, OutputBuffer out) {
    if (value == null) {
      out.int32(-1);
    } else {
      int length = out.startLength();
      write(type, value, out);
      out.endLength(length);
    }
  }
}
