package io.accio.dialect.checked;

import io.accio.types.SqlType;
import java.util.Map;

/** The pieces of an engine's SQL that the shared entries are built from. Each gives a template. */
public interface Primitives {
  /** A value that is known to fit this type, as that type. */
  String cast(String value, SqlType type);

  /** An exact number with no more decimals than this type, as that type; or a failure. */
  String narrow(String value, SqlType type);

  /** The value, or a failure with this message where the condition is true. */
  String unless(String condition, String message, String value);

  /**
   * The body, in which each name stands for its value.
   *
   * @param values by names that start with an underscore
   */
  String let(Map<String, String> values, String body);

  /** An integer of this type as one with twice the bits or more. */
  String widen(String integer, SqlType type);

  /** The quotient of two widened integers, cut toward zero. */
  String quotient(String dividend, String divisor);

  String remainder(String dividend, String divisor);

  /** An exact number as a decimal of this scale, in which this result cannot wrap around. */
  String widen(String number, int scale, SqlType result);

  /** Whether the scale of a product is the sum of its factors' scales, and not the greater. */
  boolean addsScales();

  /** A fixed numeric with fewer decimals, halves going away from zero. */
  String round(String number, SqlType type, int scale);

  /** The aggregate that sums {@code {0}}, of this exact type. */
  String sum(SqlType argument, SqlType result);

  /** The text of an integer, a fixed numeric or a timestamp with all six decimals. */
  String text(String value, SqlType type);

  /** The number of characters, as a signed integer. */
  String length(String text);

  /** How many digits follow the point in the text of a number, as a signed integer. */
  String decimals(String number);

  /** The name of {@code left}, {@code right}, {@code rpad} or {@code substr} over characters. */
  String overCharacters(String function);

  /** The whole number of these digits, which is to be multiplied by another if {@code factor}. */
  String whole(String digits, boolean factor);

  /** The nearest whole number to a quotient of two of those, which is never halfway. */
  String nearest(String dividend, String divisor);

  /**
   * The text of a number, which has no more decimals than this type, as that type; or a failure.
   */
  String parse(String number, SqlType type);

  /** The days from 1970 to a date or timestamp, rounded down, as a bigint. */
  String days(String value);

  String date(String days);
}
