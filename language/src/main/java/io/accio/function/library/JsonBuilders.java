package io.accio.function.library;

import static io.accio.function.TypePattern.ANY;
import static io.accio.function.TypePattern.ARRAY;
import static io.accio.function.TypePattern.BOOLEAN;
import static io.accio.function.TypePattern.JSON;
import static io.accio.function.TypePattern.JSONB;
import static io.accio.function.TypePattern.ROW;
import static io.accio.function.TypePattern.TEXT_ARRAY;
import static io.accio.function.library.FunctionDefinition.aggregate;
import static io.accio.function.library.FunctionDefinition.function;
import static io.accio.function.library.JsonOperators.name;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.accio.config.ErrorCode;
import io.accio.function.TypePattern;
import io.accio.types.ArrayText;
import io.accio.types.Casts;
import io.accio.types.CatalogTypes;
import io.accio.types.Jsonb;
import io.accio.types.Kind;
import io.accio.types.RowText;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that make JSON of other values, spaced as PostgreSQL spaces it. */
final class JsonBuilders {
  private JsonBuilders() {}

  static List<FunctionDefinition> definitions() {
    return Stream.concat(
            Stream.of(JSON, JSONB).flatMap(JsonBuilders::builders),
            Stream.of(
                building(
                    function("row_to_json", ROW).optional(BOOLEAN), JSON, JsonBuilders::inLines),
                building(
                    function("array_to_json", ARRAY).optional(BOOLEAN),
                    JSON,
                    JsonBuilders::inLines)))
        .toList();
  }

  private static Stream<FunctionDefinition> builders(TypePattern type) {
    String convert = type == JSON ? "to_json" : "to_jsonb";
    return Stream.of(
        building(function(convert, ANY), type, in -> json(in, 0)),
        building(function(name(type, "build_array")), type, JsonBuilders::array),
        building(
            function(name(type, "build_array"), ANY).variadic().seeingNulls(),
            type,
            JsonBuilders::array),
        building(function(name(type, "build_object")), type, JsonBuilders::object),
        building(
            function(name(type, "build_object"), ANY).variadic().seeingNulls(),
            type,
            JsonBuilders::object),
        building(
            function(name(type, "object"), TEXT_ARRAY).optional(TEXT_ARRAY),
            type,
            JsonBuilders::objectOfTexts),
        building(aggregate(name(type, "agg"), ANY), type, JsonBuilders::gathered),
        building(
            aggregate(name(type, "object_agg"), ANY, ANY), type, JsonBuilders::gatheredObject));
  }

  private static FunctionDefinition building(
      FunctionDefinition definition, TypePattern type, Function<CallArguments, String> json) {
    return definition
        .seeingTypes()
        .gives(type, in -> type == JSON ? json.apply(in) : Jsonb.parse(json.apply(in)));
  }

  private static String array(CallArguments in) {
    return IntStream.range(0, in.size())
        .mapToObj(i -> json(in, i))
        .collect(joining(", ", "[", "]"));
  }

  private static String object(CallArguments in) {
    FunctionErrors.require(
        in.size() % 2 == 0, "A JSON object is built from pairs of keys and values.");
    return IntStream.range(0, in.size() / 2)
        .mapToObj(
            pair ->
                key(in.type(2 * pair), in.textOrNull(2 * pair)) + " : " + json(in, 2 * pair + 1))
        .collect(joining(", ", "{", "}"));
  }

  /** Takes keys and values in turn, as pairs, or as two arrays. */
  private static String objectOfTexts(CallArguments in) {
    ArrayText first = in.array(0);
    List<Integer> shape = first.lengths();
    boolean apart = in.size() == 2;
    ArrayText values = apart ? in.array(1) : first;
    FunctionErrors.require(
        ErrorCode.ARRAY_DIMENSIONS,
        apart
            ? shape.size() < 2 && shape.equals(values.lengths())
            : shape.size() < 2
                ? first.elements().size() % 2 == 0
                : shape.size() == 2 && shape.get(1) == 2,
        "A JSON object is built from pairs of keys and values.");
    StringJoiner object = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < first.elements().size(); i += apart ? 1 : 2) {
      String key = first.elements().get(i);
      FunctionErrors.require(ErrorCode.NULL_ARGUMENT, key != null, "A JSON key must not be NULL.");
      object.add(
          JsonText.string(key) + " : " + JsonText.string(values.elements().get(apart ? i : i + 1)));
    }
    return object.toString();
  }

  private static boolean isNested(SqlType type) {
    return type.kind() == Kind.ARRAY || type.kind() == Kind.ROW;
  }

  private static String inLines(CallArguments in) {
    return nested(in.type(0), in.text(0), in.truth(1, false) ? ",\n " : ",");
  }

  private static String key(SqlType type, @Nullable String value) {
    Kind kind = type.kind();
    FunctionErrors.require(value != null, "A JSON key must not be NULL.");
    FunctionErrors.require(
        !isNested(type) && kind != Kind.JSON && kind != Kind.JSONB,
        "key value must be scalar, not array, composite, or json");
    String json = json(type, value);
    return json.startsWith("\"") ? json : '"' + json + '"';
  }

  private static String gathered(CallArguments in) {
    SqlType type = in.type(0);
    StringBuilder json = new StringBuilder();
    for (String row : in.rows()) {
      boolean onNewLine = row != null && isNested(type);
      json.append(json.isEmpty() ? "[" : onNewLine ? ", \n " : ", ").append(json(type, row));
    }
    return json.append(']').toString();
  }

  private static String gatheredObject(CallArguments in) {
    return Lists.partition(in.rows(), 2).stream()
        .map(pair -> key(in.type(0), pair.get(0)) + " : " + json(in.type(1), pair.get(1)))
        .collect(joining(", ", "{ ", " }"));
  }

  private static String json(CallArguments in, int position) {
    return json(in.type(position), in.textOrNull(position));
  }

  private static String json(SqlType type, @Nullable String value) {
    if (value == null) {
      return "null";
    }
    if (type.kind().isNumber() && TextForm.isFinite(value)) {
      return value;
    }
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.toString(value.equals("t"));
      case JSON, JSONB -> value;
      case ARRAY, ROW -> nested(type, value, ",");
      case VECTOR -> {
        SqlType array = CatalogTypes.arrayOf(type);
        yield json(array, Casts.apply(type, array, value));
      }
      case TIMESTAMP, TIMESTAMPTZ ->
          '"' + value.replaceFirst(" ", "T").replace("+00", "+00:00") + '"';
      default -> new Jsonb.Text(value).toString();
    };
  }

  /** An array or a row, with this separator between its outermost parts. */
  private static String nested(SqlType type, String value, String separator) {
    if (type.kind() == Kind.ROW) {
      List<@Nullable String> fields = RowText.parse(type, value);
      return IntStream.range(0, fields.size())
          .mapToObj(
              i ->
                  new Jsonb.Text(type.labels().get(i))
                      + ":"
                      + json(type.fields().get(i), fields.get(i)))
          .collect(joining(separator, "{", "}"));
    }
    ArrayText array = ArrayText.parse(value);
    List<String> level =
        array.elements().stream().map(element -> json(type.elementType(), element)).toList();
    for (int dimension = array.lengths().size() - 1; dimension > 0; dimension--) {
      level =
          Lists.partition(level, array.lengths().get(dimension)).stream()
              .map(items -> "[" + String.join(",", items) + "]")
              .toList();
    }
    return "[" + String.join(separator, level) + "]";
  }
}
