package io.accio.function.resolve;

import io.accio.function.Builtin;
import io.accio.function.NumericBuiltins;
import io.accio.function.Overload;
import io.accio.function.library.AggregateBuiltins;
import io.accio.function.library.CatalogFunctions;
import io.accio.function.library.ZonedFunctions;
import io.accio.types.Casts;
import io.accio.types.OrderKeys;
import io.accio.types.TypeCode;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The Java functions that the local engine needs for what DuckDB does not compute as we do. */
public final class Builtins {
  /** Takes a value and the {@linkplain TypeCode codes} of its type and of the type wanted. */
  public static final Builtin CAST =
      Builtin.of(
          "cast",
          arguments ->
              Casts.apply(
                  TypeCode.parse(arguments.get(1)),
                  TypeCode.parse(arguments.get(2)),
                  arguments.get(0)));

  /** Takes a value and its type's code; gives a text that sorts and compares as the value does. */
  public static final Builtin ORDER_KEY =
      Builtin.binary("order_key", (value, type) -> OrderKeys.of(TypeCode.parse(type), value));

  private Builtins() {}

  /** Those of the overloads, and those that only templates call. */
  public static List<Builtin> all() {
    return Stream.of(
            Stream.concat(Functions.overloads().stream(), ZonedFunctions.overloads().stream())
                .map(Overload::builtin)
                .filter(Objects::nonNull)
                .toList(),
            List.of(CAST, ORDER_KEY, CatalogFunctions.BUILTIN),
            NumericBuiltins.helpers(),
            AggregateBuiltins.helpers())
        .<Builtin>flatMap(List::stream)
        .distinct()
        .toList();
  }
}
