package io.accio.function.resolve;

import io.accio.config.AccioException;
import io.accio.function.Argument;
import io.accio.function.Builtin;
import io.accio.function.Call;
import io.accio.function.Overload;
import io.accio.function.Role;
import io.accio.types.Casts;
import io.accio.types.TextForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Computes calls on constants while a query is planned. */
public final class Folding {
  private Folding() {}

  /** The value in canonical form; empty when it is NULL, an error, or cannot be known yet. */
  public static Optional<String> fold(Call call) {
    try {
      return Optional.ofNullable(evaluate(call));
    } catch (AccioException failure) {
      // The error belongs to the row that reaches the call, and no row may.
      return Optional.empty();
    }
  }

  /** The value of a call of a builtin, whose arguments are constants and perhaps NULL. */
  public static @Nullable String valueOf(Call call) {
    Overload overload = Functions.overloadOf(call).orElseThrow();
    List<@Nullable String> arguments = new ArrayList<>();
    call.arguments().forEach(argument -> arguments.add(argument.constant()));
    arguments.addAll(overload.details().apply(call));
    return Objects.requireNonNull(overload.builtin()).apply(arguments);
  }

  private static @Nullable String evaluate(Call call) {
    List<@Nullable String> arguments = new ArrayList<>();
    for (Argument argument : call.arguments()) {
      String constant = argument.constant();
      if (constant == null) {
        return null;
      }
      if (call.name().equals(Call.CAST)) {
        return Casts.apply(argument.type(), call.result(), constant);
      }
      arguments.add(constant);
    }
    Overload overload = Functions.overloadOf(call).orElse(null);
    if (overload == null || overload.role() != Role.SCALAR || !overload.deterministic()) {
      return null;
    }
    Builtin builtin = overload.builtin();
    if (builtin == null) {
      return null;
    }
    arguments.addAll(overload.details().apply(call));
    String value = builtin.apply(arguments);
    // Integers and fixed numerics share the builtins of free numerics, which know no range.
    boolean number = call.result().kind().isNumber();
    return value != null && number ? TextForm.canonical(call.result(), value) : value;
  }
}
