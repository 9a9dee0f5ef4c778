package io.accio.types;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The text forms of real and double precision. A real is carried here as the double equal to it.
 */
final class FloatText {
  private static final Pattern ZERO = Pattern.compile("[+-]?[0.]+(?:[eE].*)?");
  private static final BigDecimal HALF = new BigDecimal("0.5");

  private FloatText() {}

  static double parse(Kind kind, String input) {
    String text = StringText.trim(input);
    if (!NumberText.DECIMAL.matcher(text).matches()) {
      // C, and so DuckDB, gives NaN a sign.
      return NumberText.special(text.replaceFirst("(?i)^[+-](?=nan)", ""))
          .orElseThrow(() -> InputErrors.syntax(kind.sqlName(), input));
    }
    double value = kind == Kind.REAL ? Float.parseFloat(text) : Double.parseDouble(text);
    if (Double.isInfinite(value) || (value == 0 && !ZERO.matcher(text).matches())) {
      throw InputErrors.outOfRange(
          InputErrors.quote(input) + " is out of range for type " + kind.sqlName());
    }
    return value;
  }

  static String format(Kind kind, double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    String sign = Math.copySign(1, value) < 0 ? "-" : "";
    if (value == 0) {
      return sign + "0";
    }
    if (Math.abs(value) >= 0.002 && Math.abs(value) < 1e6) {
      // Here Java too prints no exponent.
      String plain =
          kind == Kind.REAL
              ? NumberOutput.toString((float) value, true)
              : NumberOutput.toString(value, true);
      return plain.endsWith(".0") ? plain.substring(0, plain.length() - 2) : plain;
    }
    BigDecimal digits = shortest(kind == Kind.REAL, Math.abs(value)).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= -4 && exponent < reliableDigits(kind)) {
      return sign + digits.toPlainString();
    }
    return sign
        + digits.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }

  /** The value as a cast to numeric gives it, with only the digits that the kind always keeps. */
  static BigDecimal toNumeric(Kind kind, double value) {
    return new BigDecimal(value, new MathContext(reliableDigits(kind), RoundingMode.HALF_EVEN))
        .stripTrailingZeros();
  }

  private static int reliableDigits(Kind kind) {
    return kind == Kind.REAL ? 6 : 15;
  }

  /**
   * The fewest digits that name the value. Jackson's are PostgreSQL's, except among subnormals and
   * where a short decimal can lie just halfway between two floats, which PostgreSQL never prints.
   */
  private static BigDecimal shortest(boolean single, double value) {
    if (single && value >= Float.MIN_NORMAL && value < 0x1p24) {
      return new BigDecimal(NumberOutput.toString((float) value, true));
    }
    if (!single && value >= Double.MIN_NORMAL && value < 0x1p53) {
      return new BigDecimal(NumberOutput.toString(value, true));
    }
    BigDecimal exact = new BigDecimal(value);
    BigDecimal below = new BigDecimal(single ? Math.nextDown((float) value) : Math.nextDown(value));
    BigDecimal gap = new BigDecimal(single ? Math.ulp((float) value) : Math.ulp(value));
    BigDecimal low = exact.add(below).multiply(HALF);
    BigDecimal high = exact.add(gap.multiply(HALF));
    for (int precision = 1; ; precision++) {
      for (RoundingMode mode :
          List.of(RoundingMode.HALF_EVEN, RoundingMode.UP, RoundingMode.DOWN)) {
        BigDecimal candidate = exact.round(new MathContext(precision, mode));
        if (candidate.compareTo(low) > 0 && candidate.compareTo(high) < 0) {
          return candidate;
        }
      }
    }
  }
}
