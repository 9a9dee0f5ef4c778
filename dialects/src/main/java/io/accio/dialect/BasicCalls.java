package io.accio.dialect;

import static io.accio.dialect.Translation.call;
import static io.accio.dialect.Translation.cast;
import static io.accio.function.TypePattern.ANY;
import static io.accio.function.TypePattern.EXACT;
import static io.accio.function.TypePattern.FIXED;
import static io.accio.function.TypePattern.INTEGRAL;
import static io.accio.function.TypePattern.TEXT;

import io.accio.function.Call;
import io.accio.types.Coercion;
import io.accio.types.SqlType;
import java.util.List;
import java.util.function.Predicate;

/** Allow-list entries that hold in any SQL database, for those that are trusted with little. */
public final class BasicCalls {
  private BasicCalls() {}

  /**
   * Counts, minimums and maximums.
   *
   * @param distinguishable the types whose distinct values the database counts right
   */
  public static List<Translation> aggregates(Predicate<SqlType> distinguishable) {
    return List.of(
        call("count").as("count(*)"),
        call("count", ANY)
            .when(call -> distinguishable.test(call.type(0)))
            .as("count({distinct}{0})"),
        call("count", ANY).as("count({0})"),
        call("min", ANY).as("min({0:order})"),
        call("max", ANY).as("max({0:order})"));
  }

  /** Casts to a type that holds every value as it is, and so need no SQL. */
  public static List<Translation> widenings() {
    return List.of(
        cast(INTEGRAL, INTEGRAL)
            .when(call -> call.type(0).kind().compareTo(call.result().kind()) <= 0)
            .as("{0}"),
        cast(EXACT, FIXED).when(BasicCalls::keepsEveryDigit).as("{0}"),
        cast(TEXT, TEXT).when(call -> call.result().precision() == 0).as("{0}"));
  }

  private static boolean keepsEveryDigit(Call cast) {
    SqlType from = Coercion.castResult(cast.type(0), SqlType.NUMERIC);
    SqlType to = cast.result();
    return to.scale() >= from.scale()
        && to.precision() - to.scale() >= from.precision() - from.scale();
  }
}
