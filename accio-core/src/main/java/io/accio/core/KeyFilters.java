package io.accio.core;

import java.util.List;
import java.util.Optional;

/**
 * A way to fetch fewer rows for a pushdown once the pushdowns that it depends on are stored. The
 * answer is the same with or without it.
 */
public interface KeyFilters {
  /** For a pushdown that takes no keys. */
  KeyFilters NONE =
      new KeyFilters() {
        @Override
        public List<KeySet> sets() {
          return List.of();
        }

        @Override
        public Optional<Statements> apply(List<Optional<List<String>>> keys) {
          return Optional.empty();
        }
      };

  /**
   * The keys that one column of the source must be among.
   *
   * @param column the column that they restrict, for people to read
   * @param sql a query for the target engine that gives each key once, as text, and never NULL
   * @param worthUpTo more keys than this cost more than they save
   */
  record KeySet(String column, String sql, long worthUpTo) {}

  /**
   * What stands in for a pushdown's {@code sql} and {@code partitions}.
   *
   * @param applied the sets whose keys they hold
   */
  record Statements(String sql, List<String> partitions, List<KeySet> applied) {}

  List<KeySet> sets();

  /**
   * The pushdown restricted to some keys; empty if they change nothing.
   *
   * @param keys for each of {@link #sets}, all its keys, or nothing if there were too many
   */
  Optional<Statements> apply(List<Optional<List<String>>> keys);
}
