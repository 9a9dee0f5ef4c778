package io.accio.engine;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The warnings of a session's query, until a front end takes them. Any thread may add one. */
final class QueryWarnings {
  private static final int MOST_KEPT = 100;

  private final Set<Notice> waiting = new LinkedHashSet<>();

  /** A query that is described and then run, or planned twice, warns once. */
  synchronized void add(Notice warning) {
    if (waiting.size() < MOST_KEPT) {
      waiting.add(warning);
    }
  }

  synchronized void clear() {
    waiting.clear();
  }

  synchronized List<Notice> take() {
    List<Notice> all = List.copyOf(waiting);
    waiting.clear();
    return all;
  }
}
