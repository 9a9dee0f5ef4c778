package io.accio.engine.replica;

import com.google.common.collect.Sets;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.segment.Layout;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which columns of a source's tables are to be copied. One that holds a value which cannot be read
 * is set aside, so that it fails only the views that read it.
 */
final class Wants {
  private Map<TableName, Set<String>> viewed = Map.of();
  private List<Declaration> declared = List.of();
  private List<Declaration> coming = List.of();
  private Map<TableName, Set<String>> needed = Map.of();
  private final Map<TableName, Set<String>> unreadable = new HashMap<>();

  synchronized void setViewed(Map<TableName, Set<String>> columns) {
    viewed = Map.copyOf(columns);
    combine();
  }

  /** The layout of one that is being built goes before that of a stored one for its table. */
  synchronized void setDeclared(List<Declaration> stored, List<Declaration> building) {
    declared = Stream.concat(stored.stream(), building.stream()).toList();
    coming = building;
    combine();
  }

  synchronized boolean isBeingBuilt(TableName table) {
    return coming.stream().anyMatch(each -> each.table().equals(table));
  }

  synchronized boolean isViewed(TableName table) {
    return viewed.containsKey(table);
  }

  synchronized boolean isDeclared(TableName table) {
    return declared.stream().anyMatch(each -> each.table().equals(table));
  }

  synchronized Layout layout(TableName table) {
    return declared.stream()
        .filter(each -> each.table().equals(table))
        .map(Declaration::layout)
        .reduce(Layout.BY_KEY, (earlier, later) -> later);
  }

  synchronized boolean has(TableName table) {
    return needed.containsKey(table);
  }

  synchronized Set<String> columns(TableName table) {
    return Sets.difference(needed.getOrDefault(table, Set.of()), aside(table)).immutableCopy();
  }

  /** Sets aside the columns that these failures blame, and tells whether there were any. */
  synchronized boolean setAsideUnreadable(Map<Replica, AccioException> failures) {
    boolean any = false;
    for (Map.Entry<Replica, AccioException> failure : failures.entrySet()) {
      TableName table = failure.getKey().name();
      for (String column : columns(table)) {
        any |= blames(failure.getValue(), table, column) && aside(table).add(column);
      }
    }
    return any;
  }

  /** Those of these columns that have been set aside. */
  synchronized List<String> setAside(TableName table, List<String> columns) {
    return columns.stream().filter(aside(table)::contains).toList();
  }

  synchronized void readmit(TableName table, List<String> columns) {
    columns.forEach(aside(table)::remove);
  }

  private void combine() {
    Map<TableName, Set<String>> all = new HashMap<>(viewed);
    declared.forEach(each -> all.merge(each.table(), Set.copyOf(each.columns()), Sets::union));
    needed = all;
    unreadable.forEach((table, aside) -> aside.retainAll(needed.getOrDefault(table, Set.of())));
  }

  private Set<String> aside(TableName table) {
    return unreadable.computeIfAbsent(table, key -> new HashSet<>());
  }

  private static boolean blames(AccioException failure, TableName table, String column) {
    return (failure.code() == ErrorCode.INVALID_VALUE || failure.code() == ErrorCode.OUT_OF_RANGE)
        && failure.getMessage().contains(table.name() + "." + column + " holds ");
  }
}
