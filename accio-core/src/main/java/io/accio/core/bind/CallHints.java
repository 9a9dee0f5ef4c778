package io.accio.core.bind;

import static java.util.Map.entry;

import io.accio.config.Suggestions;
import io.accio.function.Overload;
import io.accio.function.resolve.Functions;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Says what to write in place of a call that has no meaning here. */
final class CallHints {
  /** SQLite's flags are often integers. */
  static final String INTEGER_AS_BOOLEAN =
      "An integer is not a boolean: write flag <> 0, or flag::int::boolean.";

  private static final Set<String> DATE_FIELDS =
      Set.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

  /** What to write, by a pattern of the names that it stands in for. */
  private static final Map<String, String> EQUIVALENTS =
      Map.ofEntries(
          entry("ifnull|nvl", "coalesce(a, b)"),
          entry("if|iif|iff|nvl2", "CASE WHEN … THEN … ELSE … END"),
          entry("getdate|getutcdate|sysdate|sysdatetime|utc_timestamp", "now()"),
          entry("curdate|today", "current_date"),
          entry("dayofmonth", "extract(day FROM x)"),
          entry("dayofweek|weekday", "extract(dow FROM x), in which Sunday is 0"),
          entry("unix_timestamp|unixepoch", "extract(epoch FROM x)"),
          entry("from_unixtime", "to_timestamp(seconds)"),
          entry("date_?add|adddate|date_sub|subdate", "x + INTERVAL '1 day', or the same with -"),
          entry("date_?diff|timestampdiff", "later - earlier"),
          entry("date_format|strftime", "to_char(x, 'YYYY-MM-DD')"),
          entry("str_to_date|strptime", "to_date(x, 'YYYY-MM-DD')"),
          entry("group_concat|listagg", "string_agg(x, ',')"),
          entry("instr|locate|charindex", "position(part IN whole)"),
          entry("len", "length(x)"),
          entry("rand", "random()"),
          entry("median", "percentile_cont(0.5) WITHIN GROUP (ORDER BY x)"),
          entry("json_extract|json_value", "x ->> 'key'"));

  /** The functions behind some syntax, which PostgreSQL does not have under these names. */
  private static final Pattern INTERNAL =
      Pattern.compile(
          "array|row|similar|single_value|slice|subscript|round_seconds|.*" + Overload.DESCENDING);

  private CallHints() {}

  /** A sentence, after a space, for a function that does not exist; or "" if nothing is near. */
  static String insteadOf(String name) {
    if (DATE_FIELDS.contains(name)) {
      return " Write extract(" + name + " FROM x).";
    }
    return EQUIVALENTS.entrySet().stream()
        .filter(equivalent -> name.matches(equivalent.getKey()))
        .map(equivalent -> " Write " + equivalent.getValue() + ".")
        .findFirst()
        .orElseGet(
            () ->
                Suggestions.didYouMean(
                    name,
                    Functions.names().stream()
                        .filter(
                            known -> known.matches("\\w+") && !INTERNAL.matcher(known).matches())
                        .sorted()
                        .toList()));
  }

  /** The refusal of a form that PostgreSQL has and we do not, for which no cast would help. */
  static Optional<String> missingForm(String name, List<SqlType> types) {
    List<Kind> kinds = types.stream().map(SqlType::kind).toList();
    boolean percentile = name.startsWith("percentile_") && kinds.size() == 2;
    if (percentile && kinds.get(0) == Kind.ARRAY) {
      return Optional.of(
          name + " of an array of fractions is not supported. Call it once for each fraction.");
    } else if (percentile && (kinds.get(1) == Kind.INTERVAL || kinds.get(1) == Kind.TIME)) {
      return Optional.of(
          name
              + " of an interval is not supported. Order by extract(epoch FROM x), or use percentile_disc.");
    } else if (name.equals("string_agg") && kinds.contains(Kind.BYTEA)) {
      return Optional.of("string_agg of bytea is not supported. Gather encode(x, 'hex').");
    } else if (name.equals("slice") && kinds.size() > 5) {
      return Optional.of("A slice of more than two dimensions is not supported.");
    }
    return Optional.empty();
  }

  /** How arguments of these types might be made to fit. */
  static String cast(String name, List<SqlType> types) {
    List<Kind> kinds = types.stream().map(SqlType::kind).toList();
    if (Comparisons.isComparison(name)
        && kinds.contains(Kind.BOOLEAN)
        && kinds.stream().anyMatch(Kind::isInteger)) {
      return INTEGER_AS_BOOLEAN;
    } else if (name.matches("[-#]>>?") && kinds.get(0).isString()) {
      return "If the text holds JSON, cast it first, as in x::jsonb " + name + " ….";
    }
    return "You may need to add a cast.";
  }
}
