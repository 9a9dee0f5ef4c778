package io.accio.partition;

import java.util.ArrayList;
import java.util.List;

/**
 * A division of a table's rows.
 *
 * @param predicates SQL in which {@code {0}} stands for the table's alias. Every row satisfies
 *     exactly one, however the table has changed since they were chosen.
 */
public record Split(List<String> predicates) {
  public Split {
    predicates = List.copyOf(predicates);
  }

  /**
   * The ranges of a key that is never NULL, of which the first and last are open.
   *
   * @param bounds at least one constant, in ascending order
   */
  public static Split ranges(String key, List<String> bounds) {
    List<String> predicates = new ArrayList<>();
    predicates.add(key + " < " + bounds.get(0));
    for (int i = 1; i < bounds.size(); i++) {
      predicates.add(key + " >= " + bounds.get(i - 1) + " AND " + key + " < " + bounds.get(i));
    }
    predicates.add(key + " >= " + bounds.get(bounds.size() - 1));
    return new Split(predicates);
  }
}
