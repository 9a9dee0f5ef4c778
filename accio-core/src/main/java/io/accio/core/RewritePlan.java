package io.accio.core;

import io.accio.target.LocalTable;
import io.accio.target.Target;
import java.util.List;
import java.util.Optional;

/**
 * A query rewritten as plain SQL for each source and for the engine that finishes it.
 *
 * @param pushdowns each after those that it depends on
 * @param columns the answer's columns, named as PostgreSQL names them; they match the columns of
 *     the local query by position
 * @param localTables the tables of the target's own that the query names, as the planner saw them
 * @param shortcut can be ignored; only speed is lost
 */
public record RewritePlan(
    Target target,
    List<Pushdown> pushdowns,
    LocalQuery local,
    List<PlanColumn> columns,
    List<LocalTable> localTables,
    Optional<Shortcut> shortcut) {
  public RewritePlan {
    pushdowns = List.copyOf(pushdowns);
    columns = List.copyOf(columns);
    localTables = List.copyOf(localTables);
  }

  public RewritePlan(
      Target target,
      List<Pushdown> pushdowns,
      LocalQuery local,
      List<PlanColumn> columns,
      List<LocalTable> localTables) {
    this(target, pushdowns, local, columns, localTables, Optional.empty());
  }

  RewritePlan with(Shortcut cheaper) {
    return new RewritePlan(target, pushdowns, local, columns, localTables, Optional.of(cheaper));
  }

  /** The estimate of the rows that all pushdowns give. */
  public double fetchedRows() {
    return pushdowns.stream().mapToDouble(Pushdown::estimatedRows).sum();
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
