package io.accio.engine.delta;

import java.sql.SQLException;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** What one stage of a view holds, and how its changes follow from those of its inputs. */
sealed interface Rule permits Linear, Accumulation, Regrouping, Leaders, Recomputation {
  /** All of the stage's rows, from its inputs' present rows. */
  RelNode query();

  /** The columns by which it seeks its earlier rows. */
  default List<Integer> keys() {
    return List.of();
  }

  /** Whether it has one row for each value of its keys. */
  default boolean groups() {
    return false;
  }

  /** Changes its state, and not before it can no longer be {@link Scratch.Exhausted}. */
  void follow(Step step, State state) throws SQLException;

  /** The method, for EXPLAIN. */
  String describe();
}
