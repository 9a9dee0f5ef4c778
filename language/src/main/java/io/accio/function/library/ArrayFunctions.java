package io.accio.function.library;

import static io.accio.function.TypePattern.ANY;
import static io.accio.function.TypePattern.ARRAY;
import static io.accio.function.TypePattern.BOOLEAN;
import static io.accio.function.TypePattern.ELEMENT;
import static io.accio.function.TypePattern.INTEGER;
import static io.accio.function.TypePattern.INTEGER_ARRAY;
import static io.accio.function.TypePattern.NON_ARRAY;
import static io.accio.function.TypePattern.TEXT;
import static io.accio.function.library.FunctionDefinition.aggregate;
import static io.accio.function.library.FunctionDefinition.function;
import static io.accio.function.library.FunctionDefinition.operator;
import static java.util.stream.Collectors.joining;

import io.accio.config.ErrorCode;
import io.accio.function.Argument;
import io.accio.types.ArrayText;
import io.accio.types.Coercion;
import io.accio.types.Kind;
import io.accio.types.OrderKeys;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions and operators on arrays. */
final class ArrayFunctions {
  private ArrayFunctions() {}

  static List<FunctionDefinition> definitions() {
    return List.of(
        function("array", ELEMENT)
            .variadic()
            .seeingNulls()
            .seeingTypes()
            .gives(ArrayFunctions::arrayType, ArrayFunctions::construct),
        aggregate("array_agg", ANY)
            .seeingTypes()
            .gives(ArrayFunctions::arrayType, ArrayFunctions::gather),
        function("subscript", ARRAY, INTEGER)
            .variadic()
            .gives(ArrayFunctions::elementType, ArrayFunctions::subscript),
        function("slice", ARRAY, INTEGER, INTEGER)
            .gives(ArrayFunctions::arrayType, ArrayFunctions::slice),
        function("slice", ARRAY, INTEGER, INTEGER, INTEGER, INTEGER)
            .gives(ArrayFunctions::arrayType, ArrayFunctions::slice),
        function("cardinality", ARRAY).gives(INTEGER, in -> in.array(0).elements().size()),
        function("array_ndims", ARRAY)
            .gives(
                INTEGER,
                in -> in.array(0).lengths().isEmpty() ? null : in.array(0).lengths().size()),
        function("array_dims", ARRAY)
            .gives(TEXT, in -> in.array(0).lengths().isEmpty() ? null : in.array(0).bounds()),
        function("array_fill", NON_ARRAY, INTEGER_ARRAY)
            .optional(INTEGER_ARRAY)
            .seeingNulls()
            .gives(ArrayFunctions::arrayType, ArrayFunctions::fill),
        function("trim_array", ARRAY, INTEGER)
            .gives(ArrayFunctions::arrayType, in -> ArrayShapes.trim(in.array(0), in.integer(1))),
        dimension("array_length", (array, index) -> array.lengths().get(index)),
        dimension("array_lower", (array, index) -> array.lowerBounds().get(index)),
        dimension(
            "array_upper",
            (array, index) -> array.lowerBounds().get(index) + array.lengths().get(index) - 1),
        function("array_to_string", ARRAY, TEXT)
            .optional(TEXT)
            .seeingNulls()
            .gives(TEXT, ArrayFunctions::toText),
        concatenation(function("array_cat", ARRAY, ARRAY)),
        concatenation(operator("||", "join", ARRAY, ARRAY)),
        insertion(function("array_append", ARRAY, ELEMENT), 0),
        insertion(operator("||", "join", ARRAY, ELEMENT), 0),
        insertion(function("array_prepend", ELEMENT, ARRAY), 1),
        insertion(operator("||", "join", ELEMENT, ARRAY), 1),
        comparing(function("array_position", ARRAY, ELEMENT))
            .seeingNulls()
            .gives(INTEGER, ArrayFunctions::position),
        comparing(function("array_positions", ARRAY, ELEMENT))
            .seeingNulls()
            .gives(INTEGER_ARRAY, ArrayFunctions::positions),
        comparing(function("array_replace", ARRAY, ELEMENT, ELEMENT))
            .seeingNulls()
            .gives(ArrayFunctions::arrayType, ArrayFunctions::replace),
        comparing(function("array_remove", ARRAY, ELEMENT))
            .seeingNulls()
            .gives(ArrayFunctions::arrayType, ArrayFunctions::remove),
        comparing(operator("@>", "contains", ARRAY, ARRAY))
            .gives(BOOLEAN, in -> knownKeys(in, 0).containsAll(keys(in, 1))),
        comparing(operator("<@", "contained", ARRAY, ARRAY))
            .gives(BOOLEAN, in -> knownKeys(in, 1).containsAll(keys(in, 0))),
        comparing(operator("&&", "overlaps", ARRAY, ARRAY))
            .gives(BOOLEAN, in -> keys(in, 0).stream().anyMatch(knownKeys(in, 1)::contains)));
  }

  private static FunctionDefinition dimension(
      String name, ToIntBiFunction<ArrayText, Integer> property) {
    return function(name, ARRAY, INTEGER)
        .gives(
            INTEGER,
            in -> {
              ArrayText array = in.array(0);
              int number = in.integer(1);
              boolean exists = number >= 1 && number <= array.lengths().size();
              return exists ? property.applyAsInt(array, number - 1) : null;
            });
  }

  private static FunctionDefinition concatenation(FunctionDefinition definition) {
    return definition
        .seeingNulls()
        .gives(
            ArrayFunctions::arrayType,
            in ->
                in.textOrNull(0) == null && in.textOrNull(1) == null
                    ? null
                    : ArrayShapes.concatenate(in.array(0), in.array(1)));
  }

  /** Puts the other argument on its side of the array at this position. */
  private static FunctionDefinition insertion(FunctionDefinition definition, int position) {
    return definition
        .seeingNulls()
        .gives(
            ArrayFunctions::arrayType,
            in -> {
              ArrayText array = in.array(position);
              List<@Nullable String> elements = new ArrayList<>(array.elements());
              elements.add(position == 0 ? elements.size() : 0, in.textOrNull(1 - position));
              return ArrayShapes.refill(array, elements);
            });
  }

  private static FunctionDefinition comparing(FunctionDefinition definition) {
    return definition
        .seeingTypes()
        .with(overload -> overload.accepting(types -> Coercion.comparable(types.get(0))));
  }

  private static SqlType arrayType(List<Argument> arguments) {
    SqlType type = arguments.get(0).type();
    return type.kind() == Kind.ARRAY ? type : SqlType.arrayOf(type);
  }

  private static SqlType elementType(List<Argument> arguments) {
    return arguments.get(0).type().elementType();
  }

  private static ArrayText construct(CallArguments in) {
    return arrayOf(in.type(0), in.from(0));
  }

  private static ArrayText gather(CallArguments in) {
    List<@Nullable String> rows = in.rows();
    for (int i = 0; in.type(0).kind() == Kind.ARRAY && i < rows.size(); i++) {
      FunctionErrors.require(
          ErrorCode.NULL_ARGUMENT, rows.get(i) != null, "cannot accumulate null arrays");
      FunctionErrors.require(
          ErrorCode.ARRAY_DIMENSIONS, !"{}".equals(rows.get(i)), "cannot accumulate empty arrays");
    }
    return arrayOf(in.type(0), rows);
  }

  private static ArrayText arrayOf(SqlType type, List<@Nullable String> items) {
    if (type.kind() != Kind.ARRAY) {
      return ArrayText.of(items);
    }
    return ArrayShapes.stack(
        items.stream().map(item -> ArrayText.parse(item == null ? "{}" : item)).toList());
  }

  private static ArrayText fill(CallArguments in) {
    List<Integer> lengths = dimensions(in, 1);
    List<Integer> lowerBounds =
        in.size() > 2 ? dimensions(in, 2) : Collections.nCopies(lengths.size(), 1);
    return ArrayShapes.filled(in.textOrNull(0), lengths, lowerBounds);
  }

  private static List<Integer> dimensions(CallArguments in, int position) {
    ArrayText array = in.array(position);
    FunctionErrors.require(
        ErrorCode.ARRAY_DIMENSIONS,
        array.lengths().size() <= 1,
        "wrong number of array subscripts");
    FunctionErrors.require(
        ErrorCode.NULL_ARGUMENT,
        !in.isNull(position) && !array.elements().contains(null),
        "dimension values cannot be null");
    return array.elements().stream().map(Integer::valueOf).toList();
  }

  /** NULL unless there is a subscript within bounds for each dimension. */
  private static @Nullable String subscript(CallArguments in) {
    ArrayText array = in.array(0);
    if (array.lengths().size() != in.size() - 1) {
      return null;
    }
    long offset = 0;
    for (int dimension = 0; dimension < array.lengths().size(); dimension++) {
      int length = array.lengths().get(dimension);
      long index = (long) in.integer(dimension + 1) - array.lowerBounds().get(dimension);
      if (index < 0 || index >= length) {
        return null;
      }
      offset = offset * length + index;
    }
    return array.elements().get((int) offset);
  }

  /** Takes a lower and an upper bound for each of the first dimensions. */
  private static ArrayText slice(CallArguments in) {
    ArrayText array = in.array(0);
    for (int dimension = 0; dimension < in.size() / 2; dimension++) {
      array =
          ArrayShapes.cut(
              array, dimension, in.integer(2 * dimension + 1), in.integer(2 * dimension + 2));
    }
    return array.from(1);
  }

  private static @Nullable String toText(CallArguments in) {
    if (in.textOrNull(0) == null || in.textOrNull(1) == null) {
      return null;
    }
    return in.array(0).elements().stream()
        .map(element -> element == null ? in.textOrNull(2) : element)
        .filter(Objects::nonNull)
        .collect(joining(in.text(1)));
  }

  private static @Nullable Integer position(CallArguments in) {
    int first = ArrayShapes.lowerBound(in.array(0));
    int index = keys(in, 0).indexOf(key(in.type(1), in.textOrNull(1)));
    return index < 0 ? null : first + index;
  }

  private static @Nullable ArrayText positions(CallArguments in) {
    if (in.isNull(0)) {
      return null;
    }
    int first = ArrayShapes.lowerBound(in.array(0));
    List<@Nullable String> positions = new ArrayList<>();
    matching(in).forEach(index -> positions.add(Integer.toString(first + index)));
    return ArrayText.of(positions);
  }

  private static @Nullable ArrayText replace(CallArguments in) {
    if (in.isNull(0)) {
      return null;
    }
    ArrayText array = in.array(0);
    List<@Nullable String> elements = new ArrayList<>(array.elements());
    matching(in).forEach(index -> elements.set(index, in.textOrNull(2)));
    return array.with(elements);
  }

  /** The indexes of the elements that are not distinct from the second argument. */
  private static IntStream matching(CallArguments in) {
    List<@Nullable String> keys = keys(in, 0);
    String sought = key(in.type(1), in.textOrNull(1));
    return IntStream.range(0, keys.size()).filter(i -> Objects.equals(keys.get(i), sought));
  }

  private static @Nullable ArrayText remove(CallArguments in) {
    if (in.textOrNull(0) == null) {
      return null;
    }
    SqlType type = in.type(1);
    String unwanted = key(type, in.textOrNull(1));
    ArrayText array = in.array(0);
    List<@Nullable String> elements = new ArrayList<>(array.elements());
    elements.removeIf(element -> Objects.equals(key(type, element), unwanted));
    return ArrayShapes.refill(array, elements);
  }

  /** Texts that are equal just when the elements are. */
  private static List<@Nullable String> keys(CallArguments in, int position) {
    SqlType type = in.type(position).elementType();
    return in.array(position).map(element -> key(type, element)).elements();
  }

  private static Set<@Nullable String> knownKeys(CallArguments in, int position) {
    Set<@Nullable String> keys = new HashSet<>(keys(in, position));
    keys.remove(null);
    return keys;
  }

  private static @Nullable String key(SqlType type, @Nullable String value) {
    return value == null ? null : OrderKeys.of(type, value);
  }
}
