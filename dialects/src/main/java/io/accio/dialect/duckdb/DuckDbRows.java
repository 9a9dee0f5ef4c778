package io.accio.dialect.duckdb;

import static io.accio.dialect.Translation.anyCall;
import static io.accio.dialect.duckdb.DuckDbValues.fromText;
import static io.accio.dialect.duckdb.DuckDbValues.let;
import static io.accio.dialect.duckdb.DuckDbValues.toText;
import static io.accio.function.TypePattern.INTEGER;
import static io.accio.function.TypePattern.NUMERIC;

import io.accio.dialect.Templates;
import io.accio.dialect.Translation;
import io.accio.function.Call;
import io.accio.types.SqlType;
import java.util.List;
import java.util.stream.Stream;

/** Table functions in DuckDB, and the JSON arrays in which rows pass to and from builtins. */
final class DuckDbRows {
  private DuckDbRows() {}

  static List<Translation> translations() {
    return List.of(
        anyCall("generate_series")
            .when(call -> INTEGER.matches(call.result()))
            .as("(SELECT CAST(n AS INTEGER) FROM generate_series({*}) AS series (n))"),
        anyCall("generate_series").when(call -> !NUMERIC.matches(call.result())).asItIs());
  }

  /** A FROM item with a row of this type for each text in a template's JSON array. */
  static String spread(SqlType type, String json) {
    return "(SELECT "
        + fromText(type, "item")
        + " FROM unnest("
        + texts(json)
        + ") AS items (item))";
  }

  /** The same with each row's position, which is its subscript and so owes nothing to an order. */
  static String spreadNumbered(SqlType type, String json) {
    return "(SELECT %s, place FROM (SELECT unnest(texts) AS item, generate_subscripts(texts, 1) AS place FROM (SELECT %s AS texts)))"
        .formatted(fromText(type, "item"), texts(json));
  }

  private static String texts(String json) {
    return "CAST(from_json(" + json + ", '[\"VARCHAR\"]') AS VARCHAR[])";
  }

  /**
   * What an aggregate's builtin takes for its arguments. Two of them go into one list, since two
   * lists need not come in the same order, and an empty one holds the second's place.
   */
  static Stream<String> gathered(Call call) {
    if (call.arguments().size() == 1) {
      return Stream.of(gather(call));
    }
    String pair =
        "list_value(" + toText(call.type(0), "{0}") + ", " + toText(call.type(1), "{1}") + ")";
    return Stream.of("CAST(to_json(flatten(list(" + pair + "{order}){over})) AS VARCHAR)", "'[]'");
  }

  /** An aggregate that gives the texts of a call's argument as a JSON array. */
  private static String gather(Call call) {
    SqlType type = call.type(0);
    String list = Templates.aggregate("list", "{0}");
    if (DuckDbKeys.equality(type).filter(key -> !key.equals("{0}")).isPresent()) {
      // DuckDB keeps both 1.0 and 1.00, but a DISTINCT aggregate is always sorted, so they meet.
      String isNew =
          DuckDbKeys.equalityOf(type, "x")
              + " IS DISTINCT FROM "
              + DuckDbKeys.equalityOf(type, "l[i - 1]");
      list =
          let(
              "l",
              list,
              "list_filter(l, lambda x, i: '{distinct}' = '' OR i = 1 OR " + isNew + ")");
    }
    return "CAST(to_json(list_transform("
        + list
        + ", lambda x: "
        + toText(type, "x")
        + ")) AS VARCHAR)";
  }
}
