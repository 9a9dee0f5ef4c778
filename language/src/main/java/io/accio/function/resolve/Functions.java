package io.accio.function.resolve;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toUnmodifiableList;

import com.google.common.collect.Sets;
import io.accio.function.Argument;
import io.accio.function.Call;
import io.accio.function.Overload;
import io.accio.function.Role;
import io.accio.function.Signature;
import io.accio.function.TypePattern;
import io.accio.function.library.Aggregates;
import io.accio.function.library.Arithmetic;
import io.accio.function.library.CatalogFunctions;
import io.accio.function.library.ConditionalFunctions;
import io.accio.function.library.Library;
import io.accio.function.library.Rounding;
import io.accio.function.library.WindowFunctions;
import io.accio.function.library.ZonedFunctions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Every function, operator and aggregate of Accio's SQL, by family. */
public final class Functions {
  private static final List<Overload> ALL =
      Stream.of(
              Arithmetic.overloads(),
              Rounding.overloads(),
              ConditionalFunctions.overloads(),
              Aggregates.overloads(),
              WindowFunctions.overloads(),
              Library.overloads())
          .flatMap(List::stream)
          .toList();

  private static final Map<String, List<Overload>> BY_NAME =
      ALL.stream()
          .flatMap(
              overload ->
                  Stream.concat(Stream.of(overload.name()), overload.aliases().stream())
                      .map(name -> Map.entry(name, overload)))
          .collect(
              groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toUnmodifiableList())));

  private Functions() {}

  /** The overload that PostgreSQL would choose; empty when none fits or the call is ambiguous. */
  public static Optional<Signature> resolve(String name, List<Argument> arguments) {
    if (CatalogFunctions.INTERNAL.contains(name)) {
      return Optional.empty();
    }
    List<Candidate> candidates =
        named(name).flatMap(overload -> Candidate.of(overload, arguments).stream()).toList();
    boolean infix = arguments.size() == 2 && name.chars().noneMatch(Character::isLetter);
    return OverloadChoice.best(candidates, arguments.stream().map(Argument::type).toList(), infix)
        .map(candidate -> candidate.signature(arguments));
  }

  /** The overload of a call whose arguments already have its parameter types. */
  public static Optional<Overload> overloadOf(Call call) {
    List<Argument> given = call.arguments();
    return readsCatalog(call.name())
        ? matching(new Call(call.name(), given.subList(0, given.size() - 1), call.result()))
        : matching(call);
  }

  /** Whether it is one of the {@link CatalogFunctions}. */
  public static boolean readsCatalog(String name) {
    return !BY_NAME.containsKey(name) && named(name).findAny().isPresent();
  }

  /** Whether a function of this name has the role. */
  public static boolean hasRole(String name, Role role) {
    return named(name).anyMatch(overload -> overload.role() == role);
  }

  private static Optional<Overload> matching(Call call) {
    List<Overload> matching =
        (call.name().endsWith(ZonedFunctions.SUFFIX)
                ? ZonedFunctions.overloads().stream()
                : named(call.name()))
            .filter(overload -> overload.name().equals(call.name()))
            .filter(each -> TypePattern.matchAll(each.parameters(), each.variadic(), call))
            .toList();
    if (matching.size() < 2) {
      return matching.stream().findFirst();
    }
    List<Candidate> candidates =
        matching.stream().flatMap(each -> Candidate.of(each, call.arguments()).stream()).toList();
    return OverloadChoice.best(
            candidates, call.arguments().stream().map(Argument::type).toList(), false)
        .map(Candidate::overload);
  }

  /** All names, with aliases and operators' symbols. */
  public static Set<String> names() {
    return Sets.union(BY_NAME.keySet(), CatalogFunctions.names());
  }

  /** All but the {@link CatalogFunctions}. */
  public static List<Overload> overloads() {
    return ALL;
  }

  private static Stream<Overload> named(String name) {
    List<Overload> own = name.equals(Call.CAST) ? List.of() : BY_NAME.get(name);
    return (own == null ? CatalogFunctions.named(name) : own).stream();
  }
}
