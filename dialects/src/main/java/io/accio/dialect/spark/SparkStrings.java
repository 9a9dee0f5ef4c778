package io.accio.dialect.spark;

import static io.accio.dialect.Translation.call;
import static io.accio.dialect.Translation.variadic;
import static io.accio.function.TypePattern.BYTEA;
import static io.accio.function.TypePattern.INTEGER;
import static io.accio.function.TypePattern.STRING;
import static io.accio.function.TypePattern.TEXT;

import io.accio.dialect.Translation;
import io.accio.function.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The string functions that Spark computes as we do. The rest are left to builtins. */
final class SparkStrings {
  private static final String SMALL = "'abcdefghijklmnopqrstuvwxyz'";
  private static final String CAPITAL = SMALL.toUpperCase(Locale.ROOT);

  private SparkStrings() {}

  static List<Translation> translations() {
    List<Translation> all = new ArrayList<>(general());
    for (String name : List.of("substring", "substr")) {
      all.add(variadic(name, TEXT, INTEGER).when(SparkStrings::countsForwards).as("substr({*})"));
    }
    for (String name : List.of("left", "right")) {
      all.add(call(name, TEXT, INTEGER).when(SparkStrings::countsForwards).asItIs());
    }
    for (String name : List.of("ltrim", "rtrim", "btrim", "length", "md5")) {
      all.add(call(name, TEXT).asItIs());
    }
    return all;
  }

  private static List<Translation> general() {
    return List.of(
        call("||", TEXT, TEXT).as("{0} || {1}"),
        call("||", BYTEA, BYTEA).as("{0} || {1}"),
        call("~~", STRING, TEXT).when(SparkStrings::hasPlainPattern).as("{0} LIKE {1}"),
        call("~~*", STRING, TEXT)
            .when(SparkStrings::hasPlainPattern)
            .as(lower("{0}") + " LIKE " + lower("{1}")),
        // Spark's own know letters beyond ASCII.
        call("lower", TEXT).as(lower("{0}")),
        call("upper", TEXT).as("translate({0}, " + SMALL + ", " + CAPITAL + ")"),
        call("octet_length", STRING).asItIs(),
        call("replace", TEXT, TEXT, TEXT).asItIs(),
        call("starts_with", TEXT, TEXT).as("startswith({0}, {1})"),
        call("strpos", TEXT, TEXT).as("instr({0}, {1})"),
        variadic("concat", STRING).as("concat_ws('', {*})"),
        variadic("concat_ws", TEXT, STRING).asItIs());
  }

  private static String lower(String text) {
    return "translate(" + text + ", " + CAPITAL + ", " + SMALL + ")";
  }

  /** Spark lets only a wildcard be escaped. */
  private static boolean hasPlainPattern(Call call) {
    return call.constant(1).filter(pattern -> !pattern.contains("\\")).isPresent();
  }

  /** Spark counts from the end where a position is negative. */
  private static boolean countsForwards(Call call) {
    return call.arguments().stream()
        .skip(1)
        .allMatch(count -> count.constant() != null && Integer.parseInt(count.constant()) > 0);
  }
}
