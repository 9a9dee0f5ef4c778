package io.accio.dialect.duckdb;

import static io.accio.dialect.Translation.call;
import static io.accio.dialect.duckdb.DuckDbValues.let;
import static io.accio.function.TypePattern.DOUBLE;

import io.accio.dialect.Translation;
import java.util.ArrayList;
import java.util.List;

/** Mathematical functions on floats in DuckDB, with the range checks that it lacks. */
final class DuckDbMath {
  private static final String UNCHANGED = "sqrt cbrt ln sin cos tan atan sinh cosh tanh asinh";
  private static final String RADIANS_PER_DEGREE = "'0.017453292519943295'::DOUBLE";
  private static final String COTANGENT =
      "CASE WHEN x = 0 THEN CAST(if(signbit(x), '-inf', 'inf') AS DOUBLE) ELSE cot(x) END";
  private static final String POWER =
      "CASE WHEN p[1] < 0 AND NOT isnan(p[2]) AND p[2] <> floor(p[2])"
          + " THEN error('a negative number raised to a non-integer power yields a complex result')"
          + " ELSE %s END";

  private DuckDbMath() {}

  static List<Translation> translations() {
    List<Translation> all = new ArrayList<>(rewritten());
    for (String name : UNCHANGED.split(" ", -1)) {
      all.add(call(name, DOUBLE).asItIs());
    }
    return all;
  }

  private static List<Translation> rewritten() {
    return List.of(
        call("pi").asItIs(),
        call("random").asItIs(),
        call("gen_random_uuid").as("CAST(gen_random_uuid() AS VARCHAR)"),
        call("atan2", DOUBLE, DOUBLE).asItIs(),
        call("log", DOUBLE).as("log10({0})"),
        call("cot", DOUBLE).as(let("x", "{0}", COTANGENT)),
        call("asin", DOUBLE).as(upToOne("asin(x)")),
        call("acos", DOUBLE).as(upToOne("acos(x)")),
        call("exp", DOUBLE).as(checked("exp(x)")),
        call("degrees", DOUBLE).as(checked("x / " + RADIANS_PER_DEGREE)),
        call("radians", DOUBLE).as(checked("x * " + RADIANS_PER_DEGREE)),
        call("power", DOUBLE, DOUBLE)
            .as(
                let(
                    "p",
                    "list_value({0}, {1})",
                    POWER.formatted(
                        inRange(
                            "pow(p[1], p[2])",
                            "isfinite(p[1]) AND isfinite(p[2]) AND p[1] <> 0")))));
  }

  private static String upToOne(String value) {
    return let(
        "x",
        "{0}",
        "CASE WHEN abs(x) > 1 AND NOT isnan(x) THEN error('input is out of range') ELSE %s END"
            .formatted(value));
  }

  private static String checked(String value) {
    return let("x", "{0}", inRange(value, "isfinite(x) AND x <> 0"));
  }

  /** Ordinary operands must not give zero or infinity. */
  private static String inRange(String value, String isOrdinary) {
    return "CASE WHEN %2$s AND (%1$s = 0 OR isinf(%1$s)) THEN error('value out of range') ELSE %1$s END"
        .formatted(value, isOrdinary);
  }
}
