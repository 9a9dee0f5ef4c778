package io.accio.cli;

import io.accio.core.PlanColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Column names for formats whose readers go by name: a repeated one gets a number. */
final class DistinctNames {
  private DistinctNames() {}

  static List<String> of(List<PlanColumn> columns) {
    return of(columns, Comparator.naturalOrder());
  }

  /** Names that differ only in case count as repeated. */
  static List<String> inAnyCase(List<PlanColumn> columns) {
    return of(columns, String.CASE_INSENSITIVE_ORDER);
  }

  private static List<String> of(List<PlanColumn> columns, Comparator<String> sameness) {
    Set<String> taken = new TreeSet<>(sameness);
    columns.forEach(column -> taken.add(column.name()));
    Set<String> seen = new TreeSet<>(sameness);
    List<String> names = new ArrayList<>();
    for (PlanColumn column : columns) {
      String name = column.name();
      if (!seen.add(name)) {
        int number = 2;
        do {
          name = column.name() + "_" + number++;
        } while (!taken.add(name));
      }
      names.add(name);
    }
    return names;
  }
}
