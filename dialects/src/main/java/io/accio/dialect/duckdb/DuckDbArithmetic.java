package io.accio.dialect.duckdb;

import static io.accio.dialect.Translation.call;
import static io.accio.dialect.Translation.variadic;
import static io.accio.dialect.duckdb.DuckDbValues.cast;
import static io.accio.dialect.duckdb.DuckDbValues.let;
import static io.accio.function.TypePattern.DOUBLE;
import static io.accio.function.TypePattern.EXACT;
import static io.accio.function.TypePattern.FIXED;
import static io.accio.function.TypePattern.FLOAT;
import static io.accio.function.TypePattern.INTEGER;
import static io.accio.function.TypePattern.INTEGRAL;
import static io.accio.function.TypePattern.NUMBER;

import io.accio.dialect.Translation;
import io.accio.function.Call;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/** The operators on numbers, and rounding, in DuckDB. Free numerics are left to their builtins. */
final class DuckDbArithmetic {
  /** The most digits of a DECIMAL that is held in 64 bits. */
  private static final int NARROW_DIGITS = 18;

  private DuckDbArithmetic() {}

  static List<Translation> translations() {
    return Stream.of(integers(), fixedNumerics(), floats()).flatMap(List::stream).toList();
  }

  private static List<Translation> integers() {
    return List.of(
        call("+", NUMBER).as("{0}"),
        // Rather than fail, DuckDB widens a constant that it cannot negate.
        call("-", INTEGRAL)
            .when(call -> call.constant(0).isPresent())
            .as(call -> cast("-{0}", call.result())),
        call("-", EXACT).as("-{0}"),
        call("abs", EXACT).asItIs(),
        call("+", INTEGRAL, INTEGRAL).as("{0} + {1}"),
        call("-", INTEGRAL, INTEGRAL).as("{0} - {1}"),
        call("*", INTEGRAL, INTEGRAL).as("{0} * {1}"),
        call("/", INTEGRAL, INTEGRAL).as("{0} // {1}"),
        call("%", INTEGRAL, INTEGRAL).as(DuckDbArithmetic::integerRemainder),
        call("&", INTEGRAL, INTEGRAL).as("{0} & {1}"),
        call("|", INTEGRAL, INTEGRAL).as("{0} | {1}"),
        call("#", INTEGRAL, INTEGRAL).as("xor({0}, {1})"),
        call("~", INTEGRAL).as("~{0}"),
        call("<<", INTEGRAL, INTEGER).as(DuckDbArithmetic::shiftLeft),
        call(">>", INTEGRAL, INTEGER)
            .as(call -> cast("CAST({0} AS BIGINT) >> " + shiftCount(call), call.result())));
  }

  private static List<Translation> fixedNumerics() {
    return List.of(
        fixed(call("+", FIXED, FIXED)).as("{0} + {1}"),
        fixed(call("-", FIXED, FIXED)).as("{0} - {1}"),
        fixed(call("*", FIXED, FIXED)).as(DuckDbArithmetic::product),
        fixed(call("%", FIXED, FIXED))
            .as(call -> cast("{0}", call.result()) + " % " + cast("{1}", call.result())),
        fixed(variadic("round", EXACT)).as(call -> cast("{0}", call.result())),
        fixed(variadic("trunc", EXACT)).as(call -> cast("trunc({*})", call.result())),
        fixed(call("ceil", FIXED)).as(call -> cast("ceil({0})", call.result())),
        fixed(call("floor", FIXED)).as(call -> cast("floor({0})", call.result())),
        call("sign", FIXED).as(call -> cast("sign({0})", call.result())));
  }

  private static List<Translation> floats() {
    return List.of(
        call("+", FLOAT, FLOAT).as(call -> checked("a + b", "")),
        call("-", FLOAT, FLOAT).as(call -> checked("a - b", "")),
        call("*", FLOAT, FLOAT).as(call -> checked("a * b", underflow("a * b = 0 AND b <> 0"))),
        call("/", FLOAT, FLOAT)
            .as(
                checked(
                    "a / b",
                    " WHEN isnan(a) AND b = 0 THEN a" + underflow("a / b = 0 AND isfinite(b)"))),
        call("-", FLOAT).as("-{0}"),
        call("abs", FLOAT).asItIs(),
        call("round", DOUBLE).as(let("x", "{0}", "round_even(x, 0)")),
        call("trunc", DOUBLE).asItIs(),
        call("ceil", DOUBLE).asItIs(),
        call("floor", DOUBLE).asItIs(),
        call("sign", DOUBLE).as("CAST(sign({0}) AS DOUBLE)"));
  }

  private static Translation.Calls fixed(Translation.Calls calls) {
    return calls.when(call -> call.result().isFixedNumeric());
  }

  /** DuckDB fails on the least integer modulo -1, where PostgreSQL gives 0. */
  private static String integerRemainder(Call call) {
    if (call.constant(1).filter(divisor -> !divisor.equals("-1")).isPresent()) {
      return "{0} % {1}";
    }
    String wider = call.result().kind() == Kind.BIGINT ? "HUGEINT" : "BIGINT";
    return cast("CAST({0} AS " + wider + ") % {1}", call.result());
  }

  /** As in C, the count wraps around and the bits that are shifted out are lost. */
  private static String shiftLeft(Call call) {
    int bits =
        switch (call.result().kind()) {
          case SMALLINT -> Short.SIZE;
          case INTEGER -> Integer.SIZE;
          default -> Long.SIZE;
        };
    BigInteger half = BigInteger.ONE.shiftLeft(bits - 1);
    BigInteger mask = half.shiftLeft(1).subtract(BigInteger.ONE);
    String exact = "{0} * (CAST(1 AS HUGEINT) << " + shiftCount(call) + ")";
    return cast("((" + exact + " + " + half + ") & " + mask + ") - " + half, call.result());
  }

  private static String shiftCount(Call call) {
    return call.result().kind() == Kind.BIGINT ? "({1} & 63)" : "({1} & 31)";
  }

  /** DuckDB keeps the product of two narrow DECIMALs narrow, even where it may not fit. */
  private static String product(Call call) {
    if (call.result().precision() <= NARROW_DIGITS) {
      return "{0} * {1}";
    }
    SqlType left = call.type(0);
    return cast("{0}", SqlType.numeric(Math.max(left.precision(), NARROW_DIGITS + 1), left.scale()))
        + " * {1}";
  }

  /** DuckDB's floats overflow and underflow silently. The lambda names each operand once. */
  private static String checked(String result, String earlierCases) {
    return "list_reduce(list_value({0}, {1}), lambda a, b: CASE"
        + earlierCases
        + (" WHEN isinf(" + result + ") AND isfinite(a) AND isfinite(b)")
        + (" THEN error('value out of range: overflow') ELSE " + result + " END)");
  }

  private static String underflow(String condition) {
    return " WHEN " + condition + " AND a <> 0 THEN error('value out of range: underflow')";
  }
}
