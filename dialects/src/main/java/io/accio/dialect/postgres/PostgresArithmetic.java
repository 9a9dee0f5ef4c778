package io.accio.dialect.postgres;

import static io.accio.dialect.Translation.call;
import static io.accio.dialect.Translation.variadic;
import static io.accio.function.TypePattern.INTEGER;
import static io.accio.function.TypePattern.INTEGRAL;
import static io.accio.function.TypePattern.NUMBER;

import io.accio.dialect.Translation;
import java.util.ArrayList;
import java.util.List;

/** The operators on numbers, and rounding, in PostgreSQL. */
final class PostgresArithmetic {
  private PostgresArithmetic() {}

  static List<Translation> translations() {
    List<Translation> all = new ArrayList<>();
    for (String operator : List.of("+", "-", "*", "/", "%", "&", "|", "#", "<<", ">>")) {
      all.add(call(operator, NUMBER, NUMBER).as("{0} " + operator + " {1}"));
    }
    for (String name : List.of("abs", "div", "round", "trunc", "ceil", "floor", "sign")) {
      all.add(variadic(name, NUMBER).asItIs());
    }
    // The parser would take the sign into the constant, and widen that rather than fail.
    all.add(call("-", INTEGER).when(call -> call.constant(0).isPresent()).as("0 - {0}"));
    all.add(call("-", NUMBER).as("-{0}"));
    all.add(call("+", NUMBER).as("{0}"));
    all.add(call("~", INTEGRAL).as("~{0}"));
    return all;
  }
}
