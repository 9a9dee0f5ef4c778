package io.accio.types;

import static java.util.stream.Collectors.joining;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Values as PostgreSQL reads and prints them, in UTC and the ISO style. What it prints is a value's
 * <em>canonical</em> text; that of a boolean is {@code t} or {@code f}.
 *
 * <p>In Java, infinite dates and timestamps are their classes' {@code MAX} and {@code MIN}, the
 * time 24:00 is {@link LocalTime#MAX}, a numeric that is not finite is a {@code Double}, enums and
 * JSON are strings, and an array is a list, of lists if it has several dimensions.
 */
public final class TextForm {
  private static final Map<Class<?>, SqlType> TYPES =
      Map.ofEntries(
          Map.entry(Boolean.class, SqlType.BOOLEAN),
          Map.entry(Byte.class, SqlType.SMALLINT),
          Map.entry(Short.class, SqlType.SMALLINT),
          Map.entry(Integer.class, SqlType.INTEGER),
          Map.entry(Long.class, SqlType.BIGINT),
          Map.entry(Float.class, SqlType.REAL),
          Map.entry(Double.class, SqlType.DOUBLE),
          Map.entry(String.class, SqlType.UNKNOWN),
          Map.entry(byte[].class, SqlType.BYTEA),
          Map.entry(UUID.class, SqlType.UUID),
          Map.entry(LocalDate.class, SqlType.DATE),
          Map.entry(java.sql.Date.class, SqlType.DATE),
          Map.entry(LocalTime.class, SqlType.TIME),
          Map.entry(LocalDateTime.class, SqlType.TIMESTAMP),
          Map.entry(OffsetDateTime.class, SqlType.TIMESTAMPTZ),
          Map.entry(Interval.class, SqlType.INTERVAL));

  private TextForm() {}

  /** What {@code CAST('input' AS type)} prints. */
  public static String canonical(SqlType type, String input) {
    if (type.kind() == Kind.ARRAY) {
      return ArrayText.parse(input).map(text -> canonical(type.elementType(), text)).toString();
    }
    return print(type, parse(type, input));
  }

  /** The Java value of any text that the type accepts. Modifiers are not applied. */
  public static Object parse(SqlType type, String input) {
    Kind kind = type.kind();
    return switch (kind) {
      case BOOLEAN -> StringText.parseBoolean(input);
      case SMALLINT -> (short) NumberText.parseInteger(kind, input);
      case INTEGER -> (int) NumberText.parseInteger(kind, input);
      case BIGINT -> NumberText.parseInteger(kind, input);
      case OID -> Oids.parse(type, input);
      case NUMERIC -> NumberText.parseNumeric(input);
      case REAL -> (float) FloatText.parse(kind, input);
      case DOUBLE -> FloatText.parse(kind, input);
      case TEXT, CHAR, OPAQUE, UNKNOWN -> input;
      case ENUM -> label(type, input);
      case BYTEA -> StringText.parseBytes(input);
      case UUID -> StringText.parseUuid(input);
      case JSON -> JsonInput.checked(input);
      case JSONB -> Jsonb.parse(input).toString();
      case DATE -> new DateTimeInput(kind, input).date();
      case TIME -> new DateTimeInput(kind, input).time();
      case TIMESTAMP -> new DateTimeInput(kind, input).timestamp(false);
      case TIMESTAMPTZ -> DateTimeText.fromUtc(new DateTimeInput(kind, input).timestamp(true));
      case INTERVAL -> IntervalInput.parse(input);
      case ARRAY -> list(type.elementType(), ArrayText.parse(input));
      default -> Codec.of(type).canonical(type, input);
    };
  }

  /** The canonical text of a Java value, which must fit the type's range and modifiers. */
  public static String format(SqlType type, Object value) {
    if (value instanceof java.sql.Date day) {
      // PySpark's gateway sends a date in this class.
      return print(type, LegacyTimes.toWallClock(day, null).toLocalDate());
    }
    return value instanceof String text ? canonical(type, text) : print(type, value);
  }

  /** Whether the canonical text of a number is neither NaN nor an infinity. */
  public static boolean isFinite(String number) {
    return !number.equals("NaN") && !number.endsWith("Infinity");
  }

  /** The type of a Java value given as a parameter. */
  public static SqlType typeOf(@Nullable Object value) {
    if (value instanceof BigDecimal || value instanceof BigInteger) {
      return Coercion.numericOf(NumberText.decimal((Number) value));
    }
    if (value instanceof List<?> items) {
      return arrayTypeOf(items);
    }
    SqlType type = value == null ? SqlType.UNKNOWN : TYPES.get(value.getClass());
    if (type == null) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "A "
                  + Objects.requireNonNull(value).getClass().getName()
                  + " is not supported as a value.")
          .withHint("Pass its text, and cast that in the query.");
    }
    return type;
  }

  private static String print(SqlType type, Object value) {
    Kind kind = type.kind();
    return switch (kind) {
      case BOOLEAN -> (Boolean) value ? "t" : "f";
      case SMALLINT, INTEGER, BIGINT ->
          NumberText.formatInteger(kind, NumberText.decimal((Number) value));
      case NUMERIC -> NumberText.formatNumeric(type, (Number) value);
      case REAL -> FloatText.format(kind, ((Number) value).floatValue());
      case DOUBLE -> FloatText.format(kind, ((Number) value).doubleValue());
      case TEXT, CHAR -> StringText.fit(type, value.toString());
      case BYTEA -> "\\x" + HexFormat.of().formatHex((byte[]) value);
      case DATE -> DateTimeText.date((LocalDate) value);
      case TIME -> DateTimeText.clock(DateTimeText.micros((LocalTime) value));
      case TIMESTAMP, TIMESTAMPTZ ->
          DateTimeText.timestamp(utc(value), kind == Kind.TIMESTAMP ? "" : "+00");
      case ARRAY -> ArrayText.parse(printList(type.elementType(), (List<?>) value)).toString();
      default -> value.toString();
    };
  }

  private static LocalDateTime utc(Object value) {
    if (value instanceof LocalDate date) {
      return date.equals(LocalDate.MAX) ? LocalDateTime.MAX : date.atStartOfDay();
    }
    return value instanceof OffsetDateTime instant
        ? DateTimeText.toUtc(instant)
        : (LocalDateTime) value;
  }

  private static String label(SqlType type, String input) {
    if (!type.labels().contains(input)) {
      throw InputErrors.label(input, type.labels());
    }
    return input;
  }

  private static List<?> list(SqlType element, ArrayText array) {
    List<@Nullable Object> values = new ArrayList<>();
    for (String text : array.elements()) {
      values.add(text == null ? null : parse(element, text));
    }
    List<?> level = Collections.unmodifiableList(values);
    for (int dimension = array.lengths().size() - 1; dimension > 0; dimension--) {
      level = List.copyOf(ArrayText.chunks(level, array.lengths().get(dimension)));
    }
    return level;
  }

  private static String printList(SqlType element, List<?> items) {
    return items.stream()
        .map(
            item ->
                item instanceof List<?> inner
                    ? printList(element, inner)
                    : ArrayText.quoted(item == null ? null : format(element, item)))
        .collect(joining(",", "{", "}"));
  }

  /** A list with no value in it says nothing of its type, so its context decides. */
  private static SqlType arrayTypeOf(List<?> items) {
    List<SqlType> types =
        items.stream()
            .filter(Objects::nonNull)
            .map(TextForm::typeOf)
            .map(type -> type.kind() == Kind.ARRAY ? type.elementType() : type)
            .distinct()
            .toList();
    if (types.isEmpty()) {
      return SqlType.UNKNOWN;
    }
    return Coercion.common(types)
        .map(type -> SqlType.arrayOf(Coercion.withoutModifiers(type)))
        .orElseThrow(
            () ->
                new AccioException(
                    ErrorCode.TYPE_MISMATCH, "A list cannot mix the types " + types + "."));
  }
}
