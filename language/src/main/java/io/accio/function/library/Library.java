package io.accio.function.library;

import io.accio.function.Overload;
import java.util.List;
import java.util.stream.Stream;

/**
 * The families of functions beyond arithmetic and the common aggregates.
 *
 * <p>Rows pass to and from builtins as a JSON array of canonical texts. The builtin of a table
 * function gives its rows so, and that of an aggregate takes them so. Where an aggregate has two
 * arguments, their values alternate in the first array.
 */
public final class Library {
  private static final List<Overload> OVERLOADS =
      Stream.of(
              StringFunctions.definitions(),
              FormatFunctions.definitions(),
              BinaryFunctions.definitions(),
              PatternFunctions.definitions(),
              MathFunctions.definitions(),
              DateOperators.definitions(),
              DateFunctions.definitions(),
              DateParts.definitions(),
              Overlaps.definitions(),
              NullCounts.definitions(),
              JsonOperators.definitions(),
              JsonBuilders.definitions(),
              JsonEdits.definitions(),
              JsonRecords.definitions(),
              JsonPathFunctions.definitions(),
              RowFunctions.definitions(),
              ArrayFunctions.definitions(),
              ArrayRows.definitions(),
              NameFunctions.definitions(),
              RangeFunctions.definitions(),
              NetworkFunctions.definitions(),
              MoneyFunctions.definitions(),
              BitFunctions.definitions(),
              GenerateSeries.definitions())
          .flatMap(List::stream)
          .flatMap(FunctionDefinition::overloads)
          .toList();

  private Library() {}

  public static List<Overload> overloads() {
    return OVERLOADS;
  }
}
