package io.accio.dialect.spark;

import static io.accio.dialect.Translation.anyCall;
import static io.accio.dialect.spark.SparkValues.error;
import static io.accio.dialect.spark.SparkValues.fromText;
import static io.accio.dialect.spark.SparkValues.toText;
import static java.util.stream.Collectors.joining;

import io.accio.dialect.Templates;
import io.accio.dialect.Translation;
import io.accio.function.Call;
import io.accio.types.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Table functions in Spark, and the JSON arrays in which rows pass to and from builtins. */
final class SparkRows {
  private SparkRows() {}

  static List<Translation> translations() {
    return List.of(
        anyCall("generate_series")
            .asOptional(call -> series(call).map(values -> "explode(" + values + ")")));
  }

  /** The array of a series of integers. Spark's own fails where ours is empty. */
  private static Optional<String> series(Call call) {
    if (!call.result().kind().isInteger()) {
      return Optional.empty();
    }
    String step = call.arguments().size() == 3 ? "{2}" : SparkValues.constant(call.result(), "1");
    return Optional.of(
        ("CASE WHEN %1$s = 0 THEN %2$s WHEN %1$s > 0 AND {0} <= {1} OR %1$s < 0 AND {0} >= {1}"
                + " THEN sequence({0}, {1}, %1$s) END")
            .formatted(step, error("step size cannot equal zero")));
  }

  /** An array with a value of this type for each text in a template's JSON array. */
  static String values(SqlType type, String json) {
    return "transform(from_json(%s, 'array<string>'), _e -> %s)"
        .formatted(json, fromText(type, "_e"));
  }

  /** A FROM item with an array's values and their positions. */
  static String numbered(String array) {
    return "inline(transform(" + array + ", (_e, _i) -> struct(_e, _i + 1L)))";
  }

  /**
   * What an aggregate's builtin takes for its arguments: one JSON array of all their texts, and an
   * empty one in the place of a second argument. Only {@code listagg} takes an order.
   */
  static Stream<String> gathered(Call call) {
    int count = call.arguments().size();
    String row =
        IntStream.range(0, count)
            .mapToObj(i -> toText(call.type(i), Templates.argument(i)))
            .collect(joining(", ", "to_json(array(", "))"));
    String rows = "concat('[', listagg(" + row + ", ','){within}{over}, ']')";
    return Stream.of("to_json(flatten(from_json(" + rows + ", 'array<array<string>>')))", "'[]'")
        .limit(count);
  }
}
