package io.accio.dialect.checked;

import static io.accio.dialect.Translation.call;
import static io.accio.dialect.Translation.cast;
import static io.accio.dialect.Translation.variadic;
import static io.accio.function.TypePattern.DOUBLE;
import static io.accio.function.TypePattern.EXACT;
import static io.accio.function.TypePattern.FIXED;
import static io.accio.function.TypePattern.FLOAT;
import static io.accio.function.TypePattern.INTEGRAL;
import static io.accio.function.TypePattern.NUMBER;
import static io.accio.function.TypePattern.REAL;

import io.accio.dialect.Translation;
import io.accio.function.Call;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Integers, fixed numerics and doubles, failing wherever PostgreSQL does. */
final class CheckedArithmetic {
  static final String DIVISION_BY_ZERO = "division by zero";

  private final Primitives sql;
  private final String infinity;

  CheckedArithmetic(Primitives sql) {
    this.sql = sql;
    this.infinity = sql.cast("'Infinity'", SqlType.DOUBLE);
  }

  List<Translation> translations() {
    List<Translation> all = new ArrayList<>();
    for (String operator : List.of("+", "-", "*")) {
      all.add(
          call(operator, INTEGRAL, INTEGRAL).as(call -> integer(call, "%s " + operator + " {1}")));
      all.add(fixed(call(operator, FIXED, FIXED)).as(this::decimal));
      all.add(call(operator, DOUBLE, DOUBLE).as(this::floating));
    }
    all.addAll(
        List.of(
            call("+", NUMBER).as("{0}"),
            call("-", INTEGRAL).as(call -> integer(call, "-%s")),
            call("abs", INTEGRAL).as(call -> integer(call, "abs(%s)")),
            call("/", INTEGRAL, INTEGRAL).as(this::division),
            call("%", INTEGRAL, INTEGRAL).as(this::division),
            call("-", FIXED).as(call -> sql.cast("-{0}", call.result())),
            call("abs", FIXED).as(call -> sql.cast("abs({0})", call.result())),
            fixed(variadic("round", EXACT)).as(this::rounded),
            call("/", DOUBLE, DOUBLE).as(this::floating),
            call("abs", FLOAT).asItIs(),
            call("round", DOUBLE).asItIs(),
            call("floor", DOUBLE).asItIs(),
            call("ceil", DOUBLE).asItIs(),
            cast(EXACT, EXACT).as(this::rounded),
            cast(INTEGRAL, DOUBLE).as(call -> sql.cast("{0}", call.result())),
            cast(REAL, DOUBLE).as(call -> sql.cast("{0}", call.result())),
            cast(FIXED, DOUBLE).as(call -> sql.cast(sql.text("{0}", call.type(0)), call.result())),
            cast(DOUBLE, INTEGRAL).as(call -> sql.narrow("round({0})", call.result()))));
    return all;
  }

  /** The value, or a failure where the second argument is zero and the first is not NULL. */
  static String unlessByZero(Primitives sql, Call call, String isZero, String value) {
    boolean neverZero = call.constant(1).filter(text -> text.matches(".*[1-9].*")).isPresent();
    return neverZero ? value : sql.unless(isZero + " AND {0} IS NOT NULL", DIVISION_BY_ZERO, value);
  }

  private static Translation.Calls fixed(Translation.Calls calls) {
    return calls.when(call -> call.result().isFixedNumeric());
  }

  private String integer(Call call, String operation) {
    return sql.narrow(operation.formatted(sql.widen("{0}", call.result())), call.result());
  }

  private String division(Call call) {
    String dividend = sql.widen("{0}", call.result());
    String divisor = sql.widen("nullif({1}, 0)", call.result());
    String exact =
        call.name().equals("/")
            ? sql.quotient(dividend, divisor)
            : sql.remainder(dividend, divisor);
    String value = sql.narrow(exact, call.result());
    if (call.name().equals("/") && call.result().kind() == Kind.BIGINT) {
      value = sql.unless("{1} = -1 AND {0} < -" + Long.MAX_VALUE, "bigint out of range", value);
    }
    return unlessByZero(sql, call, "{1} = 0", value);
  }

  private String decimal(Call call) {
    SqlType result = call.result();
    boolean ownScales = call.name().equals("*") && sql.addsScales();
    // Left to align the scales itself, Polars makes NULL of an operand that does not fit.
    String exact =
        IntStream.of(0, 1)
            .mapToObj(
                i -> sql.widen("{" + i + "}", (ownScales ? call.type(i) : result).scale(), result))
            .collect(Collectors.joining(" " + call.name() + " "));
    // A type of fewer digits was made wide enough for every result.
    return result.precision() < SqlType.MAX_FIXED_DIGITS
        ? sql.cast(exact, result)
        : sql.narrow(exact, result);
  }

  private String rounded(Call call) {
    SqlType from = Coercion.castResult(call.type(0), SqlType.NUMERIC);
    SqlType to = Coercion.castResult(call.result(), SqlType.NUMERIC);
    if (to.scale() < from.scale()) {
      return sql.narrow(sql.round("{0}", from, to.scale()), call.result());
    }
    int spare = to.precision() - to.scale() - (from.precision() - from.scale());
    boolean fits = spare > 0 || (spare == 0 && call.result().isFixedNumeric());
    return fits ? sql.cast("{0}", call.result()) : sql.narrow("{0}", call.result());
  }

  /** NaN is not below infinity, whether an engine orders it last or not at all. */
  private String floating(Call call) {
    String result = "{0} " + call.name() + " {1}";
    String finite = "abs({0}) < %1$s AND abs({1}) < %1$s".formatted(infinity);
    String beyond = "abs(" + result + ") = " + infinity;
    if (call.name().equals("*") || call.name().equals("/")) {
      beyond = "(" + beyond + " OR (" + result + " = 0 AND {0} <> 0))";
    }
    String value = sql.unless(beyond + " AND {1} <> 0 AND " + finite, "value out of range", result);
    return call.name().equals("/")
        ? unlessByZero(sql, call, "{1} = 0 AND abs({0}) <= " + infinity, value)
        : value;
  }
}
