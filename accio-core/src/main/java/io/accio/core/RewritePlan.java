package io.accio.core;

import io.accio.target.LocalTable;
import io.accio.target.Target;
import java.util.List;

/**
 * A query rewritten as plain SQL for each source and for the engine that finishes it.
 *
 * @param pushdowns each after those that it depends on
 * @param columns the answer's columns, named as PostgreSQL names them; they match the columns of
 *     the local query by position
 * @param localTables the tables of the target's own that the query names, as the planner saw them
 */
public record RewritePlan(
    Target target,
    List<Pushdown> pushdowns,
    LocalQuery local,
    List<PlanColumn> columns,
    List<LocalTable> localTables) {
  public RewritePlan {
    pushdowns = List.copyOf(pushdowns);
    columns = List.copyOf(columns);
    localTables = List.copyOf(localTables);
  }

  /** The plan as SQL with comments, for people to read. */
  public String toText() {
    return PlanPrinter.text(this);
  }

  /** The plan in the JSON form that other programs can run. */
  public String toJson() {
    return PlanPrinter.json(this);
  }
}
