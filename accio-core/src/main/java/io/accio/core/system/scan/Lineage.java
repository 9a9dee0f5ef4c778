package io.accio.core.system.scan;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where the values of one column of a query come from, as far as system tables go.
 *
 * @param origins with {@code constants}, they have every value but NULL; null if that is not known
 * @param reducible the origins whose rows may be dropped beforehand, where a condition on this
 *     column rejects both their value and NULL
 */
record Lineage(@Nullable List<Origin> origins, Set<String> constants, List<Origin> reducible) {
  static final Lineage UNKNOWN = new Lineage(null, Set.of(), List.of());

  /** A column of a scan. */
  record Origin(SystemScan<?> scan, int column) {}

  static Lineage of(SystemScan<?> scan, int column) {
    List<Origin> one = List.of(new Origin(scan, column));
    return new Lineage(one, Set.of(), one);
  }

  static Lineage constant(@Nullable String text) {
    return new Lineage(List.of(), text == null ? Set.of() : Set.of(text), List.of());
  }

  /** Notes that a row counts only if this column has one of the other's values. */
  void limitTo(Lineage values) {
    reducible.forEach(origin -> origin.scan.link(origin.column, values));
  }

  /** Above an operator whose rows depend on each other, such as a limit. */
  Lineage irreducible() {
    return new Lineage(origins, constants, List.of());
  }

  /** That of a function of this column, which is known only if this has nothing but constants. */
  Lineage ofConstants(Function<String, Optional<String>> function) {
    List<Optional<String>> results = constants.stream().map(function).toList();
    return List.of().equals(origins) && results.stream().allMatch(Optional::isPresent)
        ? union(results.stream().map(each -> constant(each.orElseThrow())).toList())
        : UNKNOWN;
  }

  static Lineage union(List<Lineage> branches) {
    boolean complete = branches.stream().allMatch(branch -> branch.origins != null);
    return new Lineage(
        complete
            ? branches.stream().flatMap(each -> requireNonNull(each.origins).stream()).toList()
            : null,
        branches.stream().flatMap(each -> each.constants.stream()).collect(Collectors.toSet()),
        branches.stream().flatMap(each -> each.reducible.stream()).toList());
  }

  /** All the values that it can have, once its origins have been computed. */
  Optional<Set<String>> known() {
    if (origins == null || !origins.stream().allMatch(origin -> origin.scan.isComputed())) {
      return Optional.empty();
    }
    Set<String> values = new HashSet<>(constants);
    origins.forEach(origin -> origin.scan.values(origin.column).forEach(values::add));
    return Optional.of(values);
  }
}
