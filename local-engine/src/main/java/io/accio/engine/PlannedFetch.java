package io.accio.engine;

import io.accio.core.KeyFilters;
import io.accio.core.KeyFilters.KeySet;
import io.accio.core.KeyFilters.Statements;
import io.accio.core.PlanColumn;
import io.accio.core.Pushdown;
import io.accio.transfer.Fetch;
import io.accio.transfer.FetchProgress;
import io.accio.transfer.ReadColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Turns a pushdown into a fetch, and remembers what its source was sent. */
final class PlannedFetch {
  private final Pushdown pushdown;
  private final Answer answer;
  private volatile List<QueryStatistics.Keys> keysFound = List.of();
  private volatile int statementsSent;

  PlannedFetch(Pushdown pushdown, Answer answer) {
    this.pushdown = pushdown;
    this.answer = answer;
  }

  static List<ReadColumn> columns(List<PlanColumn> columns) {
    return columns.stream().map(column -> new ReadColumn(column.type(), column.origin())).toList();
  }

  Fetch fetch() {
    return new Fetch(
        pushdown.name(),
        pushdown.source(),
        pushdown.tables(),
        columns(pushdown.columns()),
        !pushdown.partitions().isEmpty(),
        pushdown.dependsOn(),
        this::statements,
        answer.destination(pushdown));
  }

  QueryStatistics.Fetch statistics(FetchProgress progress) {
    return new QueryStatistics.Fetch(
        pushdown.name(),
        pushdown.source(),
        progress.rows(),
        progress.bytes(),
        progress.start(),
        progress.time(),
        progress.connections(),
        statementsSent,
        keysFound);
  }

  /**
   * Decides what a source is sent. It runs once the pushdowns that this one depends on are stored.
   *
   * @param shared whether several connections can read; one alone gains nothing from partitions
   */
  private List<String> statements(boolean shared) {
    KeyFilters filters = pushdown.keyFilters();
    List<Optional<List<String>>> keys = filters.sets().stream().map(answer::keys).toList();
    Statements chosen =
        filters
            .apply(keys)
            .orElseGet(() -> new Statements(pushdown.sql(), pushdown.partitions(), List.of()));
    List<String> statements =
        shared && !chosen.partitions().isEmpty() ? chosen.partitions() : List.of(chosen.sql());
    keysFound = outcomes(keys, chosen);
    statementsSent = statements.size();
    return statements;
  }

  private List<QueryStatistics.Keys> outcomes(
      List<Optional<List<String>>> keys, Statements chosen) {
    List<QueryStatistics.Keys> outcomes = new ArrayList<>();
    for (KeySet set : pushdown.keyFilters().sets()) {
      OptionalLong count = keys.get(outcomes.size()).stream().mapToLong(List::size).findFirst();
      outcomes.add(new QueryStatistics.Keys(set.column(), count, chosen.applied().contains(set)));
    }
    return List.copyOf(outcomes);
  }
}
