package io.accio.engine.delta;

import java.sql.SQLException;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** The rows of operators that need no state of their own: see {@link Deltas}. */
record Linear(RelNode query, String purpose) implements Rule {
  @Override
  public Optional<RelNode> changes(Step step, State state) throws SQLException {
    return step.deltas().of(query);
  }

  @Override
  public String describe() {
    return purpose + ": by delta";
  }
}
