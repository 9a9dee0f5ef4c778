package io.accio.server.format;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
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
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads a value in the binary format, and gives text that means it in any session. No length in the
 * input is trusted: each is first compared with the bytes that are left.
 */
public final class BinaryInput {
  /** A numeric of ten bytes can have 131,072 digits, and an array can have many of those. */
  private static final int MAX_DIGITS = 64 << 20;

  private static final int MAX_ELEMENTS = 134_217_727;
  private static final int FIRST_OWN_OID = 10_000;
  private static final int MAX_OFFSET_SECONDS = 16 * 3600 - 1;

  private long digits;

  private BinaryInput() {}

  /**
   * The value that fills a range of an array.
   *
   * @param place ends the error for bytes that are left over, such as " in bind parameter 1"
   */
  public static String read(SqlType type, byte[] bytes, int from, int length, String place) {
    try {
      ByteBuffer in = ByteBuffer.wrap(bytes, from, length);
      String value = new BinaryInput().value(type, in);
      require(!in.hasRemaining(), "incorrect binary data format" + place);
      return value;
    } catch (BufferUnderflowException e) {
      throw new AccioException(
          ErrorCode.PROTOCOL_VIOLATION, "insufficient data left in message", e);
    }
  }

  private String value(SqlType type, ByteBuffer in) {
    return switch (type.kind()) {
      case BOOLEAN -> in.get() == 0 ? "f" : "t";
      case SMALLINT -> Short.toString(in.getShort());
      case INTEGER -> Integer.toString(in.getInt());
      case OID, REG -> Integer.toUnsignedString(in.getInt());
      case BIGINT -> Long.toString(in.getLong());
      case NUMERIC -> numeric(in);
      case REAL -> TextForm.format(type, in.getFloat());
      case DOUBLE -> TextForm.format(type, in.getDouble());
      case BYTEA -> TextForm.format(type, take(in, in.remaining()));
      case UUID -> new UUID(in.getLong(), in.getLong()).toString();
      case JSONB, JSONPATH -> versioned(type, in);
      case DATE -> TextForm.format(type, BinaryTimes.date(in.getInt()));
      case TIME -> time(in.getLong());
      case TIMETZ -> time(in.getLong()) + offset(in.getInt());
      case TIMESTAMP, TIMESTAMPTZ -> TextForm.format(type, BinaryTimes.timestamp(in.getLong()));
      case INTERVAL -> interval(in);
      case INET, CIDR -> inet(type, in);
      case MACADDR -> HexFormat.ofDelimiter(":").formatHex(take(in, 6));
      case MONEY -> new Money(in.getLong()).toString();
      case BIT, VARBIT -> bits(in);
      case BYTE_CHAR -> requireNonNull(Casts.apply(SqlType.INTEGER, type, Byte.toString(in.get())));
      case RANGE -> range(type.elementType(), in);
      case ARRAY -> array(type.elementType(), in).toString();
      case VECTOR -> vector(type, array(type.elementType(), in));
      case ROW -> row(type, in);
      case TEXT, CHAR, JSON, CITEXT, COLLATED, ENUM, OPAQUE, UNKNOWN -> text(in);
    };
  }

  private static String text(ByteBuffer in) {
    int from = in.position();
    in.position(in.limit());
    return ClientText.decode(in.array(), in.arrayOffset() + from, in.limit() - from);
  }

  private String numeric(ByteBuffer in) {
    String number = BinaryNumerics.read(in);
    digits += number.length();
    if (digits > MAX_DIGITS) {
      throw new AccioException(
          ErrorCode.TOO_LARGE,
          "The numerics in one value may have %,d digits in all.".formatted(MAX_DIGITS));
    }
    return number;
  }

  private static String versioned(SqlType type, ByteBuffer in) {
    int version = Byte.toUnsignedInt(in.get());
    require(
        version == BinaryOutput.JSON_VERSION, "unsupported " + type + " version number " + version);
    return text(in);
  }

  private static String time(long micros) {
    if (micros < 0 || micros > Interval.MICROS_PER_DAY) {
      throw new AccioException(ErrorCode.DATETIME_OUT_OF_RANGE, "time out of range");
    }
    return TextForm.format(SqlType.TIME, ArrowTimes.time(micros));
  }

  private static String offset(int west) {
    if (west < -MAX_OFFSET_SECONDS || west > MAX_OFFSET_SECONDS) {
      throw new AccioException(
          ErrorCode.INVALID_ZONE_OFFSET, "time zone displacement out of range");
    }
    return west == 0 ? "+00" : ZoneOffset.ofTotalSeconds(-west).getId();
  }

  private static String interval(ByteBuffer in) {
    long micros = in.getLong();
    int days = in.getInt();
    return new Interval(in.getInt(), days, micros).toString();
  }

  private static String inet(SqlType type, ByteBuffer in) {
    String external = " in external \"" + type + "\" value";
    int family = in.get();
    require(
        family == BinaryOutput.IPV4 || family == BinaryOutput.IPV6,
        "invalid address family" + external);
    int width = family == BinaryOutput.IPV4 ? 32 : 128;
    int mask = Byte.toUnsignedInt(in.get());
    require(mask <= width, "invalid bits" + external);
    // Whether it is a network is for its type to say.
    in.get();
    require(in.get() == width / Byte.SIZE, "invalid length" + external);
    Inet inet = new Inet(width, new BigInteger(1, take(in, width / Byte.SIZE)), mask);
    require(
        type.kind() == Kind.INET || inet.equals(inet.network()), "invalid external \"cidr\" value");
    return inet.withMaskShown();
  }

  private static String bits(ByteBuffer in) {
    int length = in.getInt();
    require(
        length >= 0 && length <= Integer.MAX_VALUE - 7, "invalid length in external bit string");
    byte[] bytes = take(in, (length + 7) / Byte.SIZE);
    StringBuilder bits = new StringBuilder(length);
    for (int bit = 0; bit < length; bit++) {
      bits.append(bytes[bit / Byte.SIZE] >> (7 - bit % Byte.SIZE) & 1);
    }
    return bits.toString();
  }

  private String range(SqlType element, ByteBuffer in) {
    int flags = in.get();
    boolean empty = (flags & BinaryOutput.EMPTY_RANGE) != 0;
    String lower = empty || (flags & BinaryOutput.NO_LOWER) != 0 ? null : bound(element, in);
    String upper = empty || (flags & BinaryOutput.NO_UPPER) != 0 ? null : bound(element, in);
    if (in.hasRemaining()) {
      throw new AccioException(ErrorCode.PROTOCOL_VIOLATION, "invalid message format");
    } else if (empty) {
      return Range.empty(element).toString();
    }
    String brackets =
        ((flags & BinaryOutput.LOWER_INCLUSIVE) == 0 ? "(" : "[")
            + ((flags & BinaryOutput.UPPER_INCLUSIVE) == 0 ? ")" : "]");
    return Range.of(element, lower, upper, brackets).toString();
  }

  private String bound(SqlType element, ByteBuffer in) {
    return value(element, part(in, in.getInt()));
  }

  private ArrayText array(SqlType element, ByteBuffer in) {
    int dimensions = in.getInt();
    require(dimensions >= 0, "invalid number of dimensions: " + dimensions);
    if (dimensions > ArrayText.MAX_DIMENSIONS) {
      throw new AccioException(
          ErrorCode.TOO_LARGE,
          "number of array dimensions (%s) exceeds the maximum allowed (%s)"
              .formatted(dimensions, ArrayText.MAX_DIMENSIONS));
    }
    int flags = in.getInt();
    require(flags == 0 || flags == 1, "invalid array flags");
    requireType(element, in.getInt(), "array element type");
    List<Integer> lengths = new ArrayList<>();
    List<Integer> lowerBounds = new ArrayList<>();
    long count = dimensions == 0 ? 0 : 1;
    for (int i = 0; i < dimensions; i++) {
      int length = in.getInt();
      int lower = in.getInt();
      count *= length;
      if (length < 0 || count > MAX_ELEMENTS) {
        throw new AccioException(
            ErrorCode.TOO_LARGE, "array size exceeds the maximum allowed (" + MAX_ELEMENTS + ")");
      } else if ((long) lower + length > Integer.MAX_VALUE) {
        throw new AccioException(ErrorCode.TOO_LARGE, "array lower bound is too large: " + lower);
      }
      lengths.add(length);
      lowerBounds.add(lower);
    }
    List<@Nullable String> elements = new ArrayList<>();
    while (elements.size() < count) {
      elements.add(item(element, in, "array element ", elements.size() + 1));
    }
    return ArrayText.of(elements, lengths).from(lowerBounds);
  }

  private static String vector(SqlType type, ArrayText array) {
    require(
        array.elements().isEmpty()
            || (array.lowerBounds().equals(List.of(0)) && !array.elements().contains(null)),
        "invalid " + type + " data");
    return Joiner.on(' ').join(array.elements());
  }

  private String row(SqlType type, ByteBuffer in) {
    int count = in.getInt();
    if (count != type.fields().size()) {
      throw new AccioException(
          ErrorCode.TYPE_MISMATCH,
          "wrong number of columns: %s, expected %s".formatted(count, type.fields().size()));
    }
    List<@Nullable String> fields = new ArrayList<>();
    for (SqlType field : type.fields()) {
      requireType(field, in.getInt(), "type");
      fields.add(item(field, in, "record column ", fields.size() + 1));
    }
    return RowText.of(fields);
  }

  /** An element or a field, which follows its length. */
  private @Nullable String item(SqlType type, ByteBuffer in, String noun, int number) {
    int length = in.getInt();
    if (length == -1) {
      return null;
    }
    require(length >= 0 && length <= in.remaining(), "insufficient data left in message");
    ByteBuffer part = part(in, length);
    String value = value(type, part);
    require(!part.hasRemaining(), "improper binary format in " + noun + number);
    return value;
  }

  /**
   * Only the oids of built-in types are the same everywhere. An array of varchar is held as one of
   * text, so a client may have been told of either.
   */
  private static void requireType(SqlType expected, int oid, String noun) {
    PgType own = PgType.of(expected);
    boolean strings = expected.kind() == Kind.TEXT && oid == PgType.of(SqlType.VARCHAR).oid();
    if (oid != own.oid() && !strings && oid >= 0 && Math.max(oid, own.oid()) < FIRST_OWN_OID) {
      throw new AccioException(
          ErrorCode.TYPE_MISMATCH,
          "binary data has %s %s instead of expected %s (%s)"
              .formatted(noun, oid, own.oid(), own.sqlName()));
    }
  }

  /** The next so many bytes. */
  private static ByteBuffer part(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    ByteBuffer part = in.duplicate().limit(in.position() + length);
    in.position(part.limit());
    return part;
  }

  private static byte[] take(ByteBuffer in, int length) {
    ByteBuffer part = part(in, length);
    byte[] bytes = new byte[length];
    part.get(bytes);
    return bytes;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new AccioException(ErrorCode.INVALID_BINARY, problem);
    }
  }
}
