package io.accio.core.bind;

import io.accio.algebra.Measure;
import io.accio.function.Role;
import io.accio.function.resolve.Functions;
import io.accio.parse.Expression;
import io.accio.parse.Expression.FunctionCall;
import io.accio.parse.Expression.Subquery;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells the kinds of call apart before their arguments have types. */
final class CallKinds {
  private static final Set<String> AGGREGATES = named(Set.of(Role.AGGREGATE, Role.ORDERED_SET));

  private CallKinds() {}

  static boolean isAggregate(Expression expression) {
    return expression instanceof FunctionCall call
        && call.over() == null
        && (AGGREGATES.contains(call.name()) || call.name().equals(Measure.GROUPING));
  }

  static boolean isWindow(Expression expression) {
    return expression instanceof FunctionCall call && call.over() != null;
  }

  static boolean returnsSet(Expression expression) {
    return expression instanceof FunctionCall call && Functions.hasRole(call.name(), Role.TABLE);
  }

  /** Whether it is computed from one row's columns and nothing else. */
  static boolean isPlain(Expression expression) {
    return !(expression instanceof Subquery
            || isAggregate(expression)
            || isWindow(expression)
            || returnsSet(expression))
        && !(expression instanceof Expression.Quantified quantified && !isList(quantified.set()))
        && expression.children().stream().allMatch(CallKinds::isPlain);
  }

  /** The outermost calls of some kind, outside sub-queries. */
  static List<FunctionCall> find(List<Expression> expressions, Predicate<Expression> kind) {
    List<FunctionCall> found = new ArrayList<>();
    for (Expression expression : expressions) {
      found.addAll(
          kind.test(expression)
              ? List.of((FunctionCall) expression)
              : find(expression.children(), kind));
    }
    return found;
  }

  private static boolean isList(Expression set) {
    return set instanceof Expression.Literal
        || set instanceof Expression.Parameter
        || (set instanceof Expression.Cast cast && isList(cast.value()))
        || (set instanceof Expression.Operation operation
            && Set.of("list", "array").contains(operation.name()));
  }

  private static Set<String> named(Set<Role> roles) {
    return Functions.overloads().stream()
        .filter(overload -> roles.contains(overload.role()))
        .flatMap(overload -> Stream.concat(Stream.of(overload.name()), overload.aliases().stream()))
        .collect(Collectors.toUnmodifiableSet());
  }
}
