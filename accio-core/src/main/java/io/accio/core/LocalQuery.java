package io.accio.core;

import java.util.List;

/**
 * The query that gives the answer from the stored rows of the pushdowns.
 *
 * @param setup statements to run first in the target engine's session
 * @param passThrough whether the answer is just the rows of the only pushdown, in any order
 * @param reasons why operators that read one source run here and not there, in sentences
 */
public record LocalQuery(
    List<String> setup,
    String sql,
    List<String> dependsOn,
    boolean passThrough,
    List<String> reasons) {
  public LocalQuery {
    setup = List.copyOf(setup);
    dependsOn = List.copyOf(dependsOn);
    reasons = List.copyOf(reasons);
  }
}
