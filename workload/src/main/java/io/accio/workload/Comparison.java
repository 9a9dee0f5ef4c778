package io.accio.workload;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an answer is the expected one. Rows are text, with null for NULL. Text that reads
 * as a number compares by its value, so {@code 1.50} equals {@code 1.5}.
 */
public final class Comparison {
  /** Expected rows that follow one another and have equal keys may come in any order. */
  private final Function<List<@Nullable String>, List<?>> sortKey;

  private final int limit;
  private final ValueMatch values;

  private Comparison(
      Function<List<@Nullable String>, List<?>> sortKey, int limit, ValueMatch values) {
    this.sortKey = sortKey;
    this.limit = limit;
    this.values = values;
  }

  /** The same rows, each as often, in any order. */
  public static Comparison unordered() {
    return orderedBy(List.of());
  }

  /** The same rows in the same order. */
  public static Comparison ordered() {
    return new Comparison(ValueMatch.EXACT::canonical, Integer.MAX_VALUE, ValueMatch.EXACT);
  }

  /** The same order, except among rows that tie in these columns, counted from 0. */
  public static Comparison orderedBy(List<Integer> columns) {
    return new Comparison(
        row -> columns.stream().map(ValueMatch.EXACT.canonical(row)::get).toList(),
        Integer.MAX_VALUE,
        ValueMatch.EXACT);
  }

  /** Only the first rows. The expected ones may go on, and any that tie for last place will do. */
  public Comparison limitedTo(int rows) {
    return new Comparison(sortKey, rows, values);
  }

  /** Numbers may differ by this fraction of the larger. */
  public Comparison withTolerance(double relative) {
    return with(new ValueMatch(relative, values.rounding(), values.ignorePadding()));
  }

  /** A number may be the other one rounded to fewer decimal places. */
  public Comparison allowingRounding() {
    return with(new ValueMatch(values.tolerance(), true, values.ignorePadding()));
  }

  /** Trailing spaces do not count, as when one side has no {@code char(n)}. */
  public Comparison ignoringPadding() {
    return with(new ValueMatch(values.tolerance(), values.rounding(), true));
  }

  /** Describes the first difference; empty if there is none. */
  public Optional<String> difference(
      List<List<@Nullable String>> expected, List<List<@Nullable String>> actual) {
    int count = Math.min(limit, expected.size());
    if (actual.size() != count) {
      return Optional.of("expected " + count + " rows but got " + actual.size());
    }
    int start = 0;
    while (start < count) {
      int end = endOfTies(expected, start);
      Optional<String> difference =
          findStray(
              expected.subList(start, end), actual.subList(start, Math.min(end, count)), start);
      if (difference.isPresent()) {
        return difference;
      }
      start = end;
    }
    return Optional.empty();
  }

  private Comparison with(ValueMatch changed) {
    return new Comparison(sortKey, limit, changed);
  }

  private int endOfTies(List<List<@Nullable String>> rows, int start) {
    List<?> key = sortKey.apply(rows.get(start));
    return IntStream.range(start + 1, rows.size())
        .filter(index -> !sortKey.apply(rows.get(index)).equals(key))
        .findFirst()
        .orElse(rows.size());
  }

  /** Pairs equal rows by hashing, so that only near misses need a search. */
  private Optional<String> findStray(
      List<List<@Nullable String>> expected, List<List<@Nullable String>> actual, int offset) {
    Map<List<?>, List<List<@Nullable String>>> unpaired = new LinkedHashMap<>();
    for (List<@Nullable String> row : expected) {
      unpaired.computeIfAbsent(values.canonical(row), key -> new ArrayList<>()).add(row);
    }
    List<Integer> strays = new ArrayList<>();
    for (int index = 0; index < actual.size(); index++) {
      List<List<@Nullable String>> equal = unpaired.get(values.canonical(actual.get(index)));
      if (equal == null || equal.isEmpty()) {
        strays.add(index);
      } else {
        equal.remove(equal.size() - 1);
      }
    }
    List<List<@Nullable String>> left = new ArrayList<>();
    unpaired.values().forEach(left::addAll);
    for (int index : strays) {
      List<@Nullable String> row = actual.get(index);
      int near = Iterables.indexOf(left, other -> values.match(other, row));
      if (near < 0) {
        return Optional.of(
            "row " + (offset + index + 1) + " is " + row + " where " + left.get(0) + " is missing");
      }
      left.remove(near);
    }
    return Optional.empty();
  }
}
