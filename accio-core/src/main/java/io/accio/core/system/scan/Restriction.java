package io.accio.core.system.scan;

import com.google.common.base.Predicates;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a query needs of one column of a system table. A row whose value does not pass, or is NULL,
 * cannot change the answer. Values are canonical texts.
 *
 * @param values the only ones that can pass, if those are known
 * @param beginnings whether a value that starts with some text may pass
 * @param patterned whether a pattern gives the start of the values
 * @param visible whether the values are oids of relations that the search path finds
 */
public record Restriction(
    @Nullable Set<String> values,
    Predicate<String> test,
    Predicate<String> beginnings,
    boolean patterned,
    boolean visible) {
  private static final Predicate<String> ALWAYS = Predicates.alwaysTrue();

  /** Even NULL passes. */
  public static final Restriction NONE = new Restriction(null, ALWAYS, ALWAYS, false, false);

  static final Restriction VISIBLE = new Restriction(null, ALWAYS, ALWAYS, false, true);

  public static Restriction among(Set<String> values) {
    return new Restriction(
        values,
        values::contains,
        start -> values.stream().anyMatch(value -> value.startsWith(start)),
        false,
        false);
  }

  static Restriction passing(Predicate<String> test) {
    return new Restriction(null, test, ALWAYS, false, false);
  }

  static Restriction pattern(Predicate<String> test, Predicate<String> beginnings) {
    return new Restriction(null, test, beginnings, true, false);
  }

  public boolean accepts(@Nullable String value) {
    return value == null ? equals(NONE) : test.test(value);
  }

  public boolean mayStartWith(String start) {
    return beginnings.test(start);
  }

  /** The values of a column of oids, if they are known. */
  public Optional<List<Long>> oids() {
    return Optional.ofNullable(values).map(all -> all.stream().map(Long::valueOf).toList());
  }

  public Restriction and(Restriction other) {
    if (equals(NONE) || other.equals(NONE)) {
      return equals(NONE) ? other : this;
    }
    Set<String> known = values == null ? other.values : values;
    Predicate<String> both = test.and(other.test);
    Restriction passing =
        known == null
            ? new Restriction(
                null, both, beginnings.and(other.beginnings), patterned || other.patterned, false)
            : among(known.stream().filter(both).collect(Collectors.toSet()));
    return passing.visibleIf(visible || other.visible);
  }

  Restriction or(Restriction other) {
    if (equals(NONE) || other.equals(NONE)) {
      return NONE;
    }
    Restriction passing =
        values != null && other.values != null
            ? among(Sets.union(values, other.values).immutableCopy())
            : new Restriction(
                null,
                test.or(other.test),
                beginnings.or(other.beginnings),
                namesSome() && other.namesSome(),
                false);
    return passing.visibleIf(visible && other.visible);
  }

  /** Whether it says where to look, and does not merely leave some values out. */
  boolean namesSome() {
    return values != null || patterned || visible;
  }

  private Restriction visibleIf(boolean only) {
    return new Restriction(values, test, beginnings, patterned, only);
  }
}
