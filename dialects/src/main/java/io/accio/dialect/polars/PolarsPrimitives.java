package io.accio.dialect.polars;

import io.accio.dialect.checked.Primitives;
import io.accio.sql.Unwritable;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Polars' integers and sums wrap around, it divides toward minus infinity and it rounds halves to
 * even. Its casts and its arithmetic on decimals fail as they should.
 */
final class PolarsPrimitives implements Primitives {
  private static final Pattern NAME = Pattern.compile("\\b_[a-z]\\b");
  private static final int WIDEST = SqlType.MAX_FIXED_DIGITS;

  static String typeName(SqlType type) {
    SqlType stored = type.stored();
    return switch (stored.kind()) {
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, DATE, TIMESTAMP ->
          stored.kind().name();
      case NUMERIC -> "DECIMAL(" + stored.precision() + "," + stored.scale() + ")";
      case TEXT -> "VARCHAR";
      default -> throw new Unwritable("a value of type " + type);
    };
  }

  @Override
  public String cast(String value, SqlType type) {
    return "CAST(" + value + " AS " + typeName(type) + ")";
  }

  @Override
  public String narrow(String value, SqlType type) {
    return cast(value, type);
  }

  /** Its SQL cannot raise an error, so a cast fails in our words. */
  @Override
  public String unless(String condition, String message, String value) {
    return "CASE WHEN CAST(CASE WHEN %s THEN '%s' ELSE '0' END AS INTEGER) = 0 THEN %s END"
        .formatted(condition, message, value);
  }

  /** It cannot name a value, but computes equal expressions once. */
  @Override
  public String let(Map<String, String> values, String body) {
    return NAME.matcher(body)
        .replaceAll(
            name ->
                values.containsKey(name.group())
                    ? Matcher.quoteReplacement("(" + values.get(name.group()) + ")")
                    : name.group());
  }

  @Override
  public String widen(String integer, SqlType type) {
    return "CAST(" + integer + (type.kind() == Kind.BIGINT ? " AS HUGEINT)" : " AS BIGINT)");
  }

  @Override
  public String widen(String number, int scale, SqlType result) {
    return decimal(number, scale);
  }

  @Override
  public String quotient(String dividend, String divisor) {
    return "(" + dividend + " - " + remainder(dividend, divisor) + ") // " + divisor;
  }

  @Override
  public String remainder(String dividend, String divisor) {
    return "sign(" + dividend + ") * (abs(" + dividend + ") % abs(" + divisor + "))";
  }

  @Override
  public boolean addsScales() {
    return false;
  }

  /** A tenth of the last digit moves an exact half away from zero, and nothing else across one. */
  @Override
  public String round(String number, SqlType type, int scale) {
    int finer = Math.min(WIDEST, type.scale() + 1);
    String nudge = decimal("'0." + "0".repeat(finer - 1) + "1'", finer);
    String exact = decimal(number, finer);
    return decimal(exact + " + sign(" + exact + ") * " + nudge, scale);
  }

  @Override
  public String sum(SqlType argument, SqlType result) {
    String sum = cast("sum(" + cast("{0}", result) + "){over}", result);
    if (result.precision() < WIDEST) {
      return sum;
    }
    String rough = "abs(sum(" + cast("{0}", SqlType.DOUBLE) + "){over})";
    return unless(
        rough + " > " + cast("'1e" + (WIDEST - result.scale()) + "'", SqlType.DOUBLE),
        "numeric out of range",
        sum);
  }

  @Override
  public String text(String value, SqlType type) {
    return cast(value, SqlType.TEXT);
  }

  @Override
  public String length(String text) {
    return cast("length(" + text + ")", SqlType.INTEGER);
  }

  /** Never NULL, which substr() would take for no limit. */
  @Override
  public String decimals(String number) {
    return length("coalesce(split_part(" + number + ", '.', 2), '')");
  }

  @Override
  public String overCharacters(String function) {
    return function;
  }

  @Override
  public String whole(String digits, boolean factor) {
    return decimal(digits, 0);
  }

  @Override
  public String nearest(String dividend, String divisor) {
    return dividend + " / " + divisor;
  }

  @Override
  public String parse(String number, SqlType type) {
    return cast(number, type);
  }

  @Override
  public String days(String value) {
    return cast(cast(value, SqlType.DATE), SqlType.BIGINT);
  }

  @Override
  public String date(String days) {
    return cast(cast(days, SqlType.INTEGER), SqlType.DATE);
  }

  String decimal(String number, int scale) {
    return cast(number, SqlType.numeric(WIDEST, scale));
  }
}
