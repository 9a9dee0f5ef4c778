package io.accio.dialect.duckdb;

import static io.accio.dialect.Translation.cast;
import static io.accio.dialect.duckdb.DuckDbValues.code;
import static io.accio.dialect.duckdb.DuckDbValues.fromText;
import static io.accio.dialect.duckdb.DuckDbValues.let;
import static io.accio.dialect.duckdb.DuckDbValues.toText;
import static io.accio.function.TypePattern.ANY;
import static io.accio.function.TypePattern.BIGINT;
import static io.accio.function.TypePattern.BOOLEAN;
import static io.accio.function.TypePattern.CITEXT;
import static io.accio.function.TypePattern.DATE;
import static io.accio.function.TypePattern.DOUBLE;
import static io.accio.function.TypePattern.EXACT;
import static io.accio.function.TypePattern.FIXED;
import static io.accio.function.TypePattern.FLOAT;
import static io.accio.function.TypePattern.FREE;
import static io.accio.function.TypePattern.INET;
import static io.accio.function.TypePattern.INTEGER;
import static io.accio.function.TypePattern.INTEGRAL;
import static io.accio.function.TypePattern.INTERVAL;
import static io.accio.function.TypePattern.JSON;
import static io.accio.function.TypePattern.JSONB;
import static io.accio.function.TypePattern.MONEY;
import static io.accio.function.TypePattern.NUMERIC;
import static io.accio.function.TypePattern.OID;
import static io.accio.function.TypePattern.REAL;
import static io.accio.function.TypePattern.SMALLINT;
import static io.accio.function.TypePattern.STRING;
import static io.accio.function.TypePattern.TEXT;
import static io.accio.function.TypePattern.TIME;
import static io.accio.function.TypePattern.TIMESTAMP;
import static io.accio.function.TypePattern.TIMESTAMPTZ;

import io.accio.dialect.Translation;
import io.accio.function.Call;
import io.accio.function.resolve.Builtins;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.List;

/** Casts in DuckDB. Its input functions are not PostgreSQL's, so text is read by a builtin. */
final class DuckDbCasts {
  /** Up to here a DECIMAL's digits and its power of ten are both exact as doubles. */
  private static final int DIGITS_OF_A_DOUBLE = 15;

  private DuckDbCasts() {}

  static List<Translation> translations() {
    return List.of(
        cast(ANY, ANY).when(call -> call.type(0).equals(call.result())).as("{0}"),
        cast(INET, ANY).as(DuckDbCasts::throughBuiltin),
        // Not the bare value, which a source's index would be searched for letter by letter.
        cast(TEXT, CITEXT).as(DuckDbCasts::plain),
        cast(MONEY, FREE)
            .when(DuckDbCasts::isUnbounded)
            .as("CAST(" + DuckDbValues.AMOUNT + " AS VARCHAR)"),
        cast(ANY, STRING).as(DuckDbCasts::toStringType),
        cast(EXACT, EXACT).as(DuckDbCasts::plain),
        cast(OID, BIGINT).as("{0}"),
        cast(SMALLINT, OID).as(DuckDbCasts::unsigned),
        cast(INTEGER, OID).as(DuckDbCasts::unsigned),
        cast(INTEGRAL, FLOAT).as(DuckDbCasts::plain),
        cast(FLOAT, INTEGRAL).as(DuckDbCasts::plain),
        cast(REAL, DOUBLE).as(DuckDbCasts::plain),
        cast(DOUBLE, REAL).as(call -> checkedFloat(call, "isfinite(x) AND x <> 0")),
        cast(FIXED, DOUBLE)
            .when(call -> call.type(0).precision() <= DIGITS_OF_A_DOUBLE)
            .as(DuckDbCasts::plain),
        cast(FIXED, FLOAT).as(DuckDbCasts::throughText),
        cast(FREE, FLOAT).as(call -> checkedFloat(call, "regexp_matches(x, '[1-9]')")),
        cast(INTEGRAL, FREE).when(DuckDbCasts::isUnbounded).as(DuckDbCasts::text),
        cast(NUMERIC, FREE).when(DuckDbCasts::isUnbounded).as(DuckDbCasts::text),
        cast(BOOLEAN, INTEGER).as(DuckDbCasts::plain),
        cast(INTEGER, BOOLEAN).as(DuckDbCasts::plain),
        cast(DATE, TIMESTAMP).as(DuckDbCasts::plain),
        cast(DATE, TIMESTAMPTZ).as(DuckDbCasts::plain),
        cast(TIMESTAMP, TIMESTAMPTZ).as("{0}"),
        cast(TIMESTAMPTZ, TIMESTAMP).as("{0}"),
        cast(TIMESTAMP, DATE).as(DuckDbCasts::plain),
        cast(TIMESTAMPTZ, DATE).as(DuckDbCasts::plain),
        cast(ANY, TIME)
            .when(call -> call.type(0).stored().kind() == Kind.TIMESTAMP)
            .as(let("x", "{0}", "CASE WHEN isfinite(x) THEN CAST(x AS TIME) END")),
        cast(TIME, INTERVAL).as(DuckDbCasts::throughText),
        cast(JSONB, JSON).as("{0}"),
        cast(ANY, ANY).as(DuckDbCasts::throughBuiltin));
  }

  private static boolean isUnbounded(Call call) {
    return call.result().precision() == 0;
  }

  private static String plain(Call call) {
    return DuckDbValues.cast("{0}", call.result());
  }

  private static String unsigned(Call call) {
    return "(" + plain(call) + " & 4294967295)";
  }

  private static String text(Call call) {
    return toText(call.type(0), "{0}");
  }

  private static String throughText(Call call) {
    return DuckDbValues.cast("CAST({0} AS VARCHAR)", call.result());
  }

  private static String throughBuiltin(Call call) {
    return fromText(
        call.result(), Builtins.CAST.sql(text(call), code(call.type(0)), code(call.result())));
  }

  /** DuckDB lets a finite number other than zero become zero or infinite. */
  private static String checkedFloat(Call call, String isOrdinary) {
    String value = "TRY_CAST(x AS " + DuckDbValues.typeName(call.result()) + ")";
    return let(
        "x",
        "{0}",
        "CASE WHEN %2$s AND coalesce(%1$s = 0 OR isinf(%1$s), TRUE)".formatted(value, isOrdinary)
            + " THEN error('value out of range for type %s') ELSE %s END"
                .formatted(call.result(), value));
  }

  private static String toStringType(Call call) {
    Kind from = call.type(0).kind();
    SqlType to = call.result();
    String text = from == Kind.BOOLEAN ? "CAST({0} AS VARCHAR)" : text(call);
    if (to.kind() == Kind.CHAR) {
      return isUnbounded(call) ? text : "rpad(" + text + ", " + to.precision() + ", ' ')";
    }
    String trimmed = from == Kind.CHAR ? "rtrim({0}, ' ')" : text;
    return isUnbounded(call) ? trimmed : "left(" + trimmed + ", " + to.precision() + ")";
  }
}
