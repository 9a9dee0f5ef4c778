package io.accio.engine;

import io.accio.core.KeyFilters;
import io.accio.core.KeyFilters.Statements;
import io.accio.core.PlanColumn;
import io.accio.core.Pushdown;
import io.accio.transfer.Fetch;
import io.accio.transfer.ReadColumn;
import java.util.List;

/** Turns a plan's pushdowns into fetches. */
final class Fetches {
  private Fetches() {}

  static Fetch of(Pushdown pushdown, Answer answer) {
    return new Fetch(
        pushdown.name(),
        pushdown.source(),
        pushdown.tables(),
        columns(pushdown.columns()),
        !pushdown.partitions().isEmpty(),
        pushdown.dependsOn(),
        shared -> statements(pushdown, answer, shared),
        answer.destination(pushdown));
  }

  static List<ReadColumn> columns(List<PlanColumn> columns) {
    return columns.stream().map(column -> new ReadColumn(column.type(), column.origin())).toList();
  }

  /**
   * Decides what a source is sent. It runs once the pushdowns that this one depends on are stored.
   *
   * @param shared whether several connections can read; one alone gains nothing from partitions
   */
  private static List<String> statements(Pushdown pushdown, Answer answer, boolean shared) {
    KeyFilters filters = pushdown.keyFilters();
    Statements chosen =
        filters
            .apply(filters.sets().stream().map(answer::keys).toList())
            .orElseGet(() -> new Statements(pushdown.sql(), pushdown.partitions()));
    return shared && !chosen.partitions().isEmpty() ? chosen.partitions() : List.of(chosen.sql());
  }
}
