package io.accio.types;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's casts, from canonical text to canonical text. */
public final class Casts {
  private Casts() {}

  /**
   * The value as a cast that {@link Coercion#explicit} allows gives it. Only the time of an
   * infinite timestamp is NULL.
   */
  public static @Nullable String apply(SqlType from, SqlType to, String value) {
    Kind source = from.kind();
    Kind target = to.kind();
    if (source.hasCodec() || target.hasCodec()) {
      return codecOfCast(from, to).cast(from, to, value);
    }
    if (target.isString()) {
      return StringText.fit(to, asString(source, target, value));
    }
    if ((source == Kind.OID && target.isInteger()) || (source.isInteger() && target == Kind.OID)) {
      return Oids.cast(source, target, value);
    }
    if (source.isNumber() && target.isNumber()) {
      return number(source, to, (Number) TextForm.parse(from, value));
    }
    return switch (source) {
      case BOOLEAN -> target == Kind.BOOLEAN ? value : StringText.parseBoolean(value) ? "1" : "0";
      case INTEGER -> TextForm.format(to, !value.equals("0"));
      case DATE -> TextForm.format(to, TextForm.parse(from, value));
      case TIMESTAMP, TIMESTAMPTZ ->
          timestamp(to, new DateTimeInput(source, value).timestamp(true));
      case INTERVAL -> interval(to, IntervalInput.parse(value));
      case JSONB -> jsonb(to, value);
      case ARRAY ->
          ArrayText.parse(value)
              .map(element -> apply(from.elementType(), to.elementType(), element))
              .toString();
      default -> TextForm.canonical(to, value);
    };
  }

  /** A codec converts its own values, unless only that of the target knows the cast. */
  private static Codec codecOfCast(SqlType from, SqlType to) {
    boolean ownValues =
        from.kind().hasCodec()
            && (!to.kind().hasCodec() || Codec.of(to).castContext(from, to).isEmpty());
    return Codec.of(ownValues ? from : to);
  }

  private static String asString(Kind source, Kind target, String value) {
    if (source == Kind.BOOLEAN) {
      return Boolean.toString(StringText.parseBoolean(value));
    }
    return source == Kind.CHAR && target == Kind.TEXT ? StringText.withoutPadding(value) : value;
  }

  private static String number(Kind source, SqlType to, Number value) {
    Kind target = to.kind();
    if (target.isFloat()) {
      return source == Kind.NUMERIC
          ? TextForm.canonical(to, value.toString())
          : TextForm.format(to, target == Kind.REAL ? narrowed(value) : value);
    }
    if (!(value instanceof Double || value instanceof Float)) {
      return TextForm.format(to, value);
    }
    double real = value.doubleValue();
    if (target == Kind.NUMERIC) {
      return NumberText.formatNumeric(
          to, Double.isFinite(real) ? FloatText.toNumeric(source, real) : Double.valueOf(real));
    }
    if (Double.isFinite(real)) {
      return NumberText.formatInteger(target, new BigDecimal(Math.rint(real)));
    }
    throw InputErrors.outOfRange(
        source == Kind.NUMERIC
            ? "cannot convert " + (Double.isNaN(real) ? "NaN" : "infinity") + " to " + to
            : to + " out of range");
  }

  private static Number narrowed(Number value) {
    float narrow = value.floatValue();
    if (Float.isInfinite(narrow) && Double.isFinite(value.doubleValue())) {
      throw InputErrors.outOfRange("value out of range: overflow");
    }
    if (narrow == 0 && value.doubleValue() != 0) {
      throw InputErrors.outOfRange("value out of range: underflow");
    }
    return narrow;
  }

  private static @Nullable String timestamp(SqlType to, LocalDateTime value) {
    LocalDate date = value.toLocalDate();
    if (to.kind() == Kind.TIME && (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN))) {
      return null;
    }
    return switch (to.kind()) {
      case DATE -> DateTimeText.date(date);
      case TIME -> TextForm.format(to, value.toLocalTime());
      default -> TextForm.format(to, value);
    };
  }

  private static String interval(SqlType to, Interval value) {
    if (to.kind() == Kind.INTERVAL) {
      return value.toString();
    }
    LocalTime time = DateTimeText.time(Math.floorMod(value.micros(), Interval.MICROS_PER_DAY));
    return TextForm.format(to, time);
  }

  private static String jsonb(SqlType to, String text) {
    if (to.kind() == Kind.JSON || to.kind() == Kind.JSONB) {
      return text;
    }
    Jsonb value = Jsonb.parse(text);
    if (value instanceof Jsonb.Truth truth && to.kind() == Kind.BOOLEAN) {
      return TextForm.format(to, truth.value());
    }
    if (value instanceof Jsonb.Numeric numeric && to.kind().isNumber()) {
      return number(Kind.NUMERIC, to, numeric.value());
    }
    throw new AccioException(
        ErrorCode.INVALID_ARGUMENT,
        "cannot cast jsonb " + InputErrors.quote(text) + " to type " + to);
  }
}
