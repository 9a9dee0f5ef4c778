package io.accio.dialect;

import io.accio.function.Call;
import io.accio.function.TypePattern;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * An entry of an allow-list: the calls that it covers, and their {@linkplain Syntax template}.
 *
 * <pre>{@code
 * call("length", TEXT).as("char_length({0})")
 * call("%", INTEGRAL, INTEGRAL).when(call -> …).as("{0} % {1}")
 * cast(CHAR, TEXT).as(call -> …)
 * }</pre>
 */
public record Translation(String name, Function<Call, Optional<String>> template) {

  public static Calls call(String name, TypePattern... arguments) {
    return new Calls(name, call -> TypePattern.matchAll(List.of(arguments), false, call));
  }

  /** Calls in which the last pattern may repeat. */
  public static Calls variadic(String name, TypePattern... arguments) {
    return new Calls(name, call -> TypePattern.matchAll(List.of(arguments), true, call));
  }

  /** Every overload of this name. */
  public static Calls anyCall(String name) {
    return new Calls(name, call -> true);
  }

  public static Calls cast(TypePattern from, TypePattern to) {
    return call(Call.CAST, from).when(call -> to.matches(call.result()));
  }

  /** The calls that an entry covers; giving their template finishes it. */
  public record Calls(String name, Predicate<Call> test) {
    public Calls when(Predicate<Call> condition) {
      return new Calls(name, test.and(condition));
    }

    public Translation as(String template) {
      return as(call -> template);
    }

    public Translation as(Function<Call, String> template) {
      return asOptional(template.andThen(Optional::of));
    }

    /** A template that may decline, which passes the call on to the next entry. */
    public Translation asOptional(Function<Call, Optional<String>> template) {
      return new Translation(
          name, call -> test.test(call) ? template.apply(call) : Optional.empty());
    }

    /** A plain call of the database's function of the same name. */
    public Translation asItIs() {
      return as(name + "({*})");
    }
  }
}
