package io.accio.dialect.spark;

import static io.accio.dialect.Translation.anyCall;
import static io.accio.dialect.Translation.call;
import static io.accio.dialect.spark.SparkValues.cast;
import static io.accio.dialect.spark.SparkValues.error;
import static io.accio.dialect.spark.SparkValues.let;
import static io.accio.function.TypePattern.DATE;
import static io.accio.function.TypePattern.INTEGER;

import io.accio.dialect.Templates;
import io.accio.dialect.Translation;
import io.accio.function.Call;
import io.accio.function.library.DatePart;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Dates and timestamps in Spark. It has a year 0 and no infinities; as in Arrow, the greatest count
 * since 1970 stands for infinity and its negation for minus infinity.
 */
final class SparkDates {
  private static final Pattern ORDINARY = Pattern.compile("(\\d{4}-[-\\d :.]+)(?:\\+00)?");

  private SparkDates() {}

  static List<Translation> translations() {
    return List.of(
        call("+", DATE, INTEGER).as(plusDays("{0}", "{1}")),
        call("+", INTEGER, DATE).as(plusDays("{1}", "{0}")),
        call("-", DATE, INTEGER).as(plusDays("{0}", "negative({1})")),
        call("-", DATE, DATE)
            .as(
                "if(NOT (%s AND %s) AND {0} IS NOT NULL AND {1} IS NOT NULL, %s, datediff({0}, {1}))"
                    .formatted(
                        isFinite(SqlType.DATE, "{0}"),
                        isFinite(SqlType.DATE, "{1}"),
                        error("cannot subtract infinite dates"))),
        anyCall("isfinite")
            .when(call -> isDated(call.type(0)))
            .as(call -> isFinite(call.type(0), "{0}")),
        anyCall("extract").asOptional(SparkDates::field),
        anyCall("date_trunc").asOptional(SparkDates::truncated));
  }

  static String constant(SqlType type, String text) {
    var ordinary = ORDINARY.matcher(text);
    return ordinary.matches()
        ? SparkValues.typeName(type) + " '" + ordinary.group(1) + "'"
        : switch (text) {
          case "infinity" -> infinity(type, "");
          case "-infinity" -> infinity(type, "-");
          default -> Templates.fill(fromText(type, "{0}"), "'" + text + "'");
        };
  }

  static String toText(SqlType type, String value) {
    String afterYear =
        "regexp_replace(CAST(_d AS STRING), '^[-+]?[0-9]+', '')"
            + (type.kind() == Kind.TIMESTAMPTZ ? ", '+00'" : "");
    return let(
        "_d",
        value,
        "CASE WHEN _d = %s THEN 'infinity' WHEN _d = %s THEN '-infinity'"
                .formatted(infinity(type, ""), infinity(type, "-"))
            + (" ELSE concat(format_string('%04d', abs(" + year("_d") + ")), " + afterYear)
            + ", if(year(_d) > 0, '', ' BC')) END");
  }

  static String fromText(SqlType type, String text) {
    String zoneless = "regexp_replace(_t, '([+]00)?( BC)?$', '')";
    String beforeChrist =
        "concat(format_string('-%04d', int(left(_t, 4)) - 1), substr(" + zoneless + ", 5))";
    return let(
        "_t",
        text,
        "CASE _t WHEN 'infinity' THEN %s WHEN '-infinity' THEN %s ELSE %s END"
            .formatted(
                infinity(type, ""),
                infinity(type, "-"),
                cast("if(endswith(_t, 'BC'), " + beforeChrist + ", " + zoneless + ")", type)));
  }

  /** A cast among dates and timestamps. */
  static Optional<String> converted(Call call) {
    SqlType from = call.type(0);
    SqlType to = call.result();
    if (!isDated(from) || !isDated(to)) {
      return Optional.empty();
    }
    return Optional.of(
        from.stored().equals(to.stored())
            ? "{0}"
            : "CASE {0} WHEN %s THEN %s WHEN %s THEN %s ELSE %s END"
                .formatted(
                    infinity(from, ""),
                    infinity(to, ""),
                    infinity(from, "-"),
                    infinity(to, "-"),
                    cast("{0}", to)));
  }

  /** The bounds are PostgreSQL's first and last days. */
  private static String plusDays(String date, String days) {
    String sum = "(unix_date({0}) + bigint({1}))";
    return Templates.compose(
        "CASE WHEN %1$s IS NULL THEN NULL WHEN NOT (%2$s) THEN {0}"
                .formatted(sum, isFinite(SqlType.DATE, "{0}"))
            + " WHEN %1$s BETWEEN -2440588 AND 2145042905 THEN date_from_unix_date(int(%1$s)) ELSE %2$s END"
                .formatted(sum, error("date out of range")),
        date,
        days);
  }

  private static Optional<String> field(Call call) {
    SqlType type = call.type(1);
    String finite = isFinite(type, "{1}");
    String yearless = error("extract cannot give this field of an infinite date. Use date_part.");
    return part(call)
        .filter(part -> !part.isOnTheClock() || type.kind() != Kind.DATE)
        .map(
            part ->
                switch (part) {
                  case YEAR -> "if(NOT (" + finite + "), " + yearless + ", " + year("{1}") + ")";
                  case MINUTE, HOUR, DAY, MONTH, QUARTER ->
                      "if(" + finite + ", " + part.sqlName() + "({1}), NULL)";
                  default -> null;
                })
        .map(value -> cast(value, call.result()));
  }

  private static Optional<String> truncated(Call call) {
    return part(call)
        .filter(part -> call.arguments().size() == 2 && call.type(1).equals(call.result()))
        .map(
            part ->
                switch (part) {
                  case SECOND, MINUTE, HOUR, DAY, WEEK, MONTH, QUARTER, YEAR ->
                      cast("date_trunc('" + part.sqlName() + "', {1})", call.result());
                  default -> null;
                })
        .map(value -> "if(" + isFinite(call.result(), "{1}") + ", " + value + ", {1})");
  }

  private static Optional<DatePart> part(Call call) {
    return isDated(call.type(1)) ? call.constant(0).flatMap(DatePart::named) : Optional.empty();
  }

  private static String year(String value) {
    return "if(year(%1$s) > 0, year(%1$s), year(%1$s) - 1)".formatted(value);
  }

  private static String isFinite(SqlType type, String value) {
    return value + " NOT IN (" + infinity(type, "") + ", " + infinity(type, "-") + ")";
  }

  private static String infinity(SqlType type, String sign) {
    return type.kind() == Kind.DATE
        ? "date_from_unix_date(" + sign + Integer.MAX_VALUE + ")"
        : cast("timestamp_micros(" + sign + Long.MAX_VALUE + "L)", type);
  }

  private static boolean isDated(SqlType type) {
    return type.kind() == Kind.DATE || type.stored().kind() == Kind.TIMESTAMP;
  }
}
