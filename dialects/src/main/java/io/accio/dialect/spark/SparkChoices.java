package io.accio.dialect.spark;

import static io.accio.dialect.Translation.anyCall;
import static io.accio.dialect.spark.SparkKeys.equalityOf;
import static io.accio.dialect.spark.SparkKeys.orderOf;
import static io.accio.dialect.spark.SparkValues.error;
import static io.accio.dialect.spark.SparkValues.toText;

import io.accio.dialect.Templates;
import io.accio.dialect.Translation;
import io.accio.function.Call;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.SqlType;
import java.util.List;

/** The functions that give one of their arguments, in Spark. */
final class SparkChoices {
  private SparkChoices() {}

  static List<Translation> translations() {
    String tooMany = error("more than one row returned by a subquery used as an expression");
    return List.of(
        anyCall("greatest").as(call -> extreme(call, ">")),
        anyCall("least").as(call -> extreme(call, "<")),
        anyCall("nullif")
            .as(
                call ->
                    "CASE WHEN %s = %s THEN NULL ELSE {0} END"
                        .formatted(key(call, 0), key(call, 1))),
        anyCall("single_value").as("CASE WHEN {0} > 1 THEN " + tooMany + " ELSE {1} END"));
  }

  private static String extreme(Call call, String better) {
    SqlType type = call.result();
    if (call.arguments().size() == 1) {
      return "{0}";
    }
    return SparkKeys.isOwnKey(type)
        ? call.name() + "({*})"
        : "reduce(array({*}), CAST(NULL AS STRING), (_a, _b) -> if(_a IS NULL OR %s %s %s, _b, _a))"
            .formatted(orderOf(type, "_b"), better, orderOf(type, "_a"));
  }

  /** Numerics that no one DECIMAL holds meet as texts. */
  private static String key(Call call, int position) {
    SqlType type = call.type(position);
    String value = Templates.argument(position);
    boolean asText =
        type.kind() == Kind.NUMERIC
            && Coercion.commonFixed(List.of(call.type(0), call.type(1))).isEmpty();
    return asText ? equalityOf(SqlType.NUMERIC, toText(type, value)) : equalityOf(type, value);
  }
}
