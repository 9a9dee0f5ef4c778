package io.accio.dialect.spark;

import static io.accio.dialect.Translation.call;
import static io.accio.dialect.spark.SparkValues.cast;
import static io.accio.dialect.spark.SparkValues.error;
import static io.accio.dialect.spark.SparkValues.let;
import static io.accio.function.TypePattern.DOUBLE;
import static io.accio.function.TypePattern.FLOAT;

import io.accio.dialect.Templates;
import io.accio.dialect.Translation;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.List;

/** Floats in Spark, with the errors that it lacks: it gives infinity, NaN or NULL instead. */
final class SparkFloats {
  private static final String INFINITY = "double('Infinity')";
  private static final String OVERFLOW = error("value out of range: overflow");
  private static final String UNDERFLOW = error("value out of range: underflow");
  private static final String OUT_OF_RANGE = error("input is out of range");
  private static final String RADIANS_PER_DEGREE = "0.017453292519943295D";

  /** Spark's own gives an integer. */
  private static final String FLOOR = "if(rint({0}) > {0}, rint({0}) - 1, rint({0}))";

  private static final String CEILING = "-" + Templates.compose(FLOOR, "-{0}");

  private SparkFloats() {}

  static List<Translation> translations() {
    List<Translation> all = new ArrayList<>(operators());
    all.addAll(functions());
    for (String name : List.of("cbrt", "atan", "sinh", "cosh", "tanh")) {
      all.add(call(name, DOUBLE).asItIs());
    }
    for (String name : List.of("sin", "cos", "tan")) {
      all.add(failing(name, "abs(_x) = " + INFINITY, OUT_OF_RANGE, name + "(_x)"));
    }
    for (String name : List.of("asin", "acos")) {
      all.add(failing(name, "abs(_x) > 1 AND NOT isnan(_x)", OUT_OF_RANGE, name + "(_x)"));
    }
    return all;
  }

  /** A condition that is true of a number. To Spark, NaN is greater than infinity. */
  static String isFinite(String value) {
    return "abs(" + value + ") < " + INFINITY;
  }

  /** These repeat their operands: a lambda would keep Spark from compiling the stage. */
  private static List<Translation> operators() {
    String finite = isFinite("{0}") + " AND " + isFinite("{1}");
    String ordinary = "{0} <> 0 AND {1} <> 0 AND " + isFinite("{1}");
    return List.of(
        call("+", FLOAT, FLOAT).as(checked("{0} + {1}", finite, "FALSE")),
        call("-", FLOAT, FLOAT).as(checked("{0} - {1}", finite, "FALSE")),
        call("*", FLOAT, FLOAT).as(checked("{0} * {1}", finite, ordinary)),
        call("/", FLOAT, FLOAT)
            .as(
                call ->
                    "CASE WHEN isnan({0}) AND {1} = 0 THEN {0} ELSE "
                        + checked(cast("{0} / {1}", call.result()), finite, ordinary)
                        + " END"),
        call("-", FLOAT).as("negative({0})"),
        call("abs", FLOAT).asItIs());
  }

  private static List<Translation> functions() {
    String notPositive = error("cannot take logarithm of zero or of a negative number");
    return List.of(
        call("round", DOUBLE).as("rint({0})"),
        call("floor", DOUBLE).as(once(FLOOR)),
        call("ceil", DOUBLE).as(once(CEILING)),
        call("trunc", DOUBLE).as(once("if({0} < 0, " + CEILING + ", " + FLOOR + ")")),
        call("sign", DOUBLE).as(once("if(isnan({0}) OR {0} = 0, 0D, sign({0}))")),
        call("pi").asItIs(),
        call("random").as("rand()"),
        call("gen_random_uuid").as(cast("uuid()", SqlType.TEXT)),
        failing(
            "sqrt", "_x < 0", error("cannot take square root of a negative number"), "sqrt(_x)"),
        failing("ln", "_x <= 0", notPositive, "ln(_x)"),
        failing("log", "_x <= 0", notPositive, "log10(_x)"),
        call("exp", DOUBLE).as(inRange("exp({0})")),
        call("degrees", DOUBLE).as(inRange("{0} / " + RADIANS_PER_DEGREE)),
        call("radians", DOUBLE).as(inRange("{0} * " + RADIANS_PER_DEGREE)),
        call("power", DOUBLE, DOUBLE).as(let("_p", "array({0}, {1})", power())));
  }

  private static String power() {
    String ordinary = isFinite("{0}") + " AND " + isFinite("{1}") + " AND {0} <> 0";
    return Templates.compose(
        ("CASE WHEN {0} = 0 AND {1} < 0 THEN "
                + error("zero raised to a negative power is undefined"))
            + " WHEN {0} < 0 AND {1} <> rint({1}) THEN "
            + error("a negative number raised to a non-integer power yields a complex result")
            // Java has NaN for these.
            + (" WHEN {0} = 1 AND {1} IS NOT NULL OR {0} = -1 AND abs({1}) = " + INFINITY)
            + (" THEN 1D ELSE " + checked("power({0}, {1})", ordinary, ordinary) + " END"),
        "_p[0]",
        "_p[1]");
  }

  private static Translation failing(String name, String condition, String error, String value) {
    return call(name, DOUBLE).as(once("if(" + condition + ", " + error + ", " + value + ")"));
  }

  private static String inRange(String value) {
    String ordinary = isFinite("{0}") + " AND {0} <> 0";
    return once(checked(value, ordinary, ordinary));
  }

  private static String once(String template) {
    return let("_x", "{0}", Templates.compose(template, "_x"));
  }

  private static String checked(String value, String mustBeFinite, String mustNotBeZero) {
    String underflow =
        mustNotBeZero.equals("FALSE")
            ? ""
            : " WHEN " + value + " = 0 AND " + mustNotBeZero + " THEN " + UNDERFLOW;
    return ("CASE WHEN abs(" + value + ") = " + INFINITY + " AND " + mustBeFinite)
        + (" THEN " + OVERFLOW + underflow + " ELSE " + value + " END");
  }
}
