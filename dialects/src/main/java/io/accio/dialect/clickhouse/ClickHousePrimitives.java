package io.accio.dialect.clickhouse;

import static java.util.stream.Collectors.joining;

import io.accio.dialect.checked.Primitives;
import io.accio.sql.Unwritable;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.Map;
import java.util.TreeMap;

/**
 * ClickHouse's wide numbers wrap around, its decimals do not keep to their precision, and a cast of
 * bad text to a nullable type gives NULL. So each is checked first.
 */
final class ClickHousePrimitives implements Primitives {
  private static final int WIDEST = 76;
  private static final long MICROSECONDS_A_DAY = 86_400_000_000L;

  /** A date is its midnight, as Date32 silently moves any before 1900 or after 2299. */
  static String typeName(SqlType type) {
    SqlType stored = type.stored();
    return switch (stored.kind()) {
      case BOOLEAN -> "Bool";
      case SMALLINT -> "Int16";
      case INTEGER -> "Int32";
      case BIGINT -> "Int64";
      case NUMERIC -> decimal(stored.precision(), stored.scale());
      case REAL -> "Float32";
      case DOUBLE -> "Float64";
      case TEXT -> "String";
      case DATE, TIMESTAMP -> "DateTime64(6, 'UTC')";
      default -> throw new Unwritable("a value of type " + type);
    };
  }

  static String nullable(SqlType type) {
    return "Nullable(" + typeName(type) + ")";
  }

  private static String decimal(int precision, int scale) {
    return "Decimal(" + precision + ", " + scale + ")";
  }

  @Override
  public String cast(String value, SqlType type) {
    return "CAST(" + value + " AS " + typeName(type) + ")";
  }

  @Override
  public String narrow(String value, SqlType type) {
    String beyond;
    if (type.isFixedNumeric()) {
      String limit = "1" + "0".repeat(type.precision() - type.scale());
      beyond = "abs(toDecimal256(_n, %s)) >= toDecimal256('%s', 0)".formatted(type.scale(), limit);
    } else {
      int bits = type.kind() == Kind.SMALLINT ? 16 : type.kind() == Kind.INTEGER ? 32 : 64;
      // NaN is in no range.
      beyond =
          "NOT (_n >= %s AND _n < %s)"
              .formatted(-1L << (bits - 1), Long.toUnsignedString(1L << (bits - 1)));
    }
    String message = (type.isFixedNumeric() ? "numeric" : type) + " out of range";
    return let(Map.of("_n", value), unless(beyond, message, cast("_n", type)));
  }

  @Override
  public String unless(String condition, String message, String value) {
    return "if(throwIf(ifNull(%s, 0), '%s') = 0, %s, NULL)".formatted(condition, message, value);
  }

  @Override
  public String let(Map<String, String> values, String body) {
    Map<String, String> sorted = new TreeMap<>(values);
    return "arrayElement(arrayMap((%s) -> %s, %s), 1)"
        .formatted(
            String.join(", ", sorted.keySet()),
            body,
            sorted.values().stream().collect(joining("), array(", "array(", ")")));
  }

  @Override
  public String widen(String integer, SqlType type) {
    return (type.kind() == Kind.BIGINT ? "toInt128(" : "toInt64(") + integer + ")";
  }

  @Override
  public String widen(String number, int scale, SqlType result) {
    boolean mayWrap = result.precision() == SqlType.MAX_FIXED_DIGITS;
    return "CAST(%s AS %s)"
        .formatted(number, decimal(mayWrap ? WIDEST : SqlType.MAX_FIXED_DIGITS, scale));
  }

  @Override
  public String quotient(String dividend, String divisor) {
    return "intDiv(" + dividend + ", " + divisor + ")";
  }

  @Override
  public String remainder(String dividend, String divisor) {
    return "modulo(" + dividend + ", " + divisor + ")";
  }

  @Override
  public boolean addsScales() {
    return true;
  }

  @Override
  public String round(String number, SqlType type, int scale) {
    return "round(" + widen(number, type.scale(), type) + ", " + scale + ")";
  }

  @Override
  public String sum(SqlType argument, SqlType result) {
    int scale = Coercion.castResult(argument, SqlType.NUMERIC).scale();
    String value = result.isFixedNumeric() ? widen("{0}", scale, result) : "{0}";
    String sum = "sum({distinct}toNullable(" + value + ")){over}";
    return result.precision() == SqlType.MAX_FIXED_DIGITS ? narrow(sum, result) : cast(sum, result);
  }

  @Override
  public String text(String value, SqlType type) {
    return type.isFixedNumeric()
        ? "toDecimalString(" + value + ", " + type.scale() + ")"
        : "toString(" + value + ")";
  }

  @Override
  public String length(String text) {
    return "toInt32(lengthUTF8(" + text + "))";
  }

  @Override
  public String decimals(String number) {
    return length("extract(" + number + ", '[.](.*)')");
  }

  @Override
  public String overCharacters(String function) {
    return switch (function) {
      case "rpad" -> "rightPadUTF8";
      case "substr" -> "substringUTF8";
      default -> function + "UTF8";
    };
  }

  @Override
  public String whole(String digits, boolean factor) {
    int most = factor ? WIDEST / 2 : WIDEST - 1;
    return parsed(digits, "0*[0-9]{{1," + most + "}", "toInt256(_t)");
  }

  @Override
  public String nearest(String dividend, String divisor) {
    return let(
        Map.of("_x", dividend, "_y", divisor),
        "intDiv(intDiv(2 * _x, _y) + sign(_x) * sign(_y), 2)");
  }

  @Override
  public String parse(String number, SqlType type) {
    return narrow(decimalOf(number), type);
  }

  /** The text of a number as the widest decimal. */
  String decimalOf(String number) {
    return parsed(
        number,
        "[0-9]{{1,%1$s}([.][0-9]{{1,%1$s})?".formatted(WIDEST / 2),
        "toDecimal256(_t, " + WIDEST / 2 + ")");
  }

  @Override
  public String days(String value) {
    String microseconds = "toUnixTimestamp64Micro(" + value + ")";
    return "intDiv(%1$s - toInt64(positiveModulo(%1$s, %2$s)), %2$s)"
        .formatted(microseconds, "toInt64(" + MICROSECONDS_A_DAY + ")");
  }

  @Override
  public String date(String days) {
    return "fromUnixTimestamp64Micro(toInt64((%s) * %s), 'UTC')"
        .formatted(days, MICROSECONDS_A_DAY);
  }

  private String parsed(String text, String pattern, String value) {
    return let(
        Map.of("_t", text),
        unless(
            "NOT match(_t, '^-?" + pattern + "$')",
            "numeric out of range: it is NaN, infinite or has too many digits",
            value));
  }
}
