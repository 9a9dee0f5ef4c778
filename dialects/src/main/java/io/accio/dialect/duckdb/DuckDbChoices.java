package io.accio.dialect.duckdb;

import static io.accio.dialect.Translation.anyCall;
import static io.accio.dialect.Translation.call;
import static io.accio.dialect.duckdb.DuckDbKeys.equalityOf;
import static io.accio.dialect.duckdb.DuckDbKeys.orderOf;
import static io.accio.dialect.duckdb.DuckDbValues.toText;
import static io.accio.function.TypePattern.NUMERIC;

import io.accio.dialect.Translation;
import io.accio.function.Call;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.List;

/** The functions that give one of their arguments, in DuckDB. */
final class DuckDbChoices {
  private DuckDbChoices() {}

  static List<Translation> translations() {
    return List.of(
        anyCall("greatest").as(call -> extreme(call, ">")),
        anyCall("least").as(call -> extreme(call, "<")),
        call("nullif", NUMERIC, NUMERIC)
            .when(call -> Coercion.commonFixed(List.of(call.type(0), call.type(1))).isEmpty())
            .as(call -> nullIf(numericKey(call.type(0), "{0}"), numericKey(call.type(1), "{1}"))),
        anyCall("nullif")
            .as(call -> nullIf(equalityOf(call.type(0), "{0}"), equalityOf(call.type(1), "{1}"))),
        anyCall("single_value")
            .as(
                "CASE WHEN {0} > 1"
                    + " THEN error('more than one row returned by a subquery used as an expression')"
                    + " ELSE {1} END"));
  }

  private static String extreme(Call call, String better) {
    SqlType type = call.result();
    // DuckDB's own loses the sign of a zero, and does not order intervals as it does elsewhere.
    if (DuckDbKeys.isOwnKey(type) && !type.kind().isFloat() && type.kind() != Kind.INTERVAL) {
      return call.name() + "({*})";
    }
    return "list_reduce(list_value({*}), lambda a, b: CASE WHEN a IS NULL OR %s %s %s THEN b ELSE a END)"
        .formatted(orderOf(type, "b"), better, orderOf(type, "a"));
  }

  private static String numericKey(SqlType type, String value) {
    return equalityOf(SqlType.NUMERIC, toText(type, value));
  }

  /**
   * DuckDB's own expands to the same, but then the writer could not see that it repeats a value.
   */
  private static String nullIf(String leftKey, String rightKey) {
    return "CASE WHEN " + leftKey + " IS NOT DISTINCT FROM " + rightKey + " THEN NULL ELSE {0} END";
  }
}
