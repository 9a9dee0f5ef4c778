package io.accio.function.library;

import static io.accio.function.TypePattern.ANY;
import static io.accio.function.TypePattern.ARRAY;
import static io.accio.function.TypePattern.BOOLEAN;
import static io.accio.function.TypePattern.INTEGER;
import static io.accio.function.library.FunctionDefinition.table;

import com.google.common.collect.Lists;
import io.accio.function.Argument;
import io.accio.types.ArrayText;
import io.accio.types.CatalogTypes;
import io.accio.types.Kind;
import io.accio.types.RowText;
import io.accio.types.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that give a row for each element of an array. */
final class ArrayRows {
  private ArrayRows() {}

  static List<FunctionDefinition> definitions() {
    return List.of(
        table("unnest", ARRAY)
            .gives(arguments -> elementType(arguments.get(0)), in -> in.array(0).elements()),
        table("unnest", ANY, ANY)
            .variadic()
            .seeingNulls()
            .with(
                overload ->
                    overload
                        .casting(types -> types.stream().map(CatalogTypes::arrayOf).toList())
                        .accepting(
                            types -> types.stream().allMatch(type -> type.kind() == Kind.ARRAY)))
            .gives(
                arguments ->
                    SqlType.recordOf(
                        Collections.nCopies(arguments.size(), "unnest"),
                        arguments.stream().map(ArrayRows::elementType).toList()),
                ArrayRows::sideBySide),
        table("generate_subscripts", ARRAY, INTEGER)
            .optional(BOOLEAN)
            .gives(INTEGER, ArrayRows::subscripts),
        table("information_schema._pg_expandarray", ARRAY)
            .gives(
                arguments ->
                    SqlType.recordOf(
                        List.of("x", "n"), List.of(elementType(arguments.get(0)), SqlType.INTEGER)),
                in -> numbered(in.array(0))));
  }

  private static SqlType elementType(Argument array) {
    return array.type().elementType();
  }

  /** The shorter arrays are filled up with NULLs. */
  private static List<String> sideBySide(CallArguments in) {
    List<ArrayText> arrays = IntStream.range(0, in.size()).mapToObj(in::array).toList();
    int longest = arrays.stream().mapToInt(array -> array.elements().size()).max().orElse(0);
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < longest; i++) {
      List<@Nullable String> fields = new ArrayList<>();
      for (ArrayText array : arrays) {
        fields.add(i < array.elements().size() ? array.elements().get(i) : null);
      }
      rows.add(RowText.of(fields));
    }
    return rows;
  }

  private static List<Integer> subscripts(CallArguments in) {
    ArrayText array = in.array(0);
    int dimension = in.integer(1);
    if (dimension < 1 || dimension > array.lengths().size()) {
      return List.of();
    }
    int first = array.lowerBounds().get(dimension - 1);
    List<Integer> ascending =
        IntStream.range(0, array.lengths().get(dimension - 1)).mapToObj(i -> first + i).toList();
    return in.truth(2, false) ? Lists.reverse(ascending) : ascending;
  }

  /** It takes one subscript, which finds nothing in an array of several dimensions. */
  private static List<String> numbered(ArrayText array) {
    List<String> rows = new ArrayList<>();
    for (int i = 0; !array.elements().isEmpty() && i < array.lengths().get(0); i++) {
      List<@Nullable String> fields = new ArrayList<>();
      fields.add(array.lengths().size() == 1 ? array.elements().get(i) : null);
      fields.add(Integer.toString(i + 1));
      rows.add(RowText.of(fields));
    }
    return rows;
  }
}
