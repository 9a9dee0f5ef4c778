package io.accio.jdbc.internal;

import io.accio.core.parse.Command;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Statements that give no rows, gathered to run together. */
final class Batch {
  record Entry(String sql, List<@Nullable Object> parameters) {}

  private final List<Entry> entries = new ArrayList<>();

  void add(String sql, List<@Nullable Object> parameters) {
    entries.add(new Entry(sql, parameters));
  }

  void clear() {
    entries.clear();
  }

  /**
   * Runs and forgets the statements, up to the first that fails. Writes that would each commit are
   * made one transaction, so that views are brought up to date once.
   */
  long[] run(GuardedSession session, ToLongFunction<Entry> update) throws BatchUpdateException {
    long[] counts = new long[entries.size()];
    boolean together = session.commitsEach() && onlyWrites();
    int done = 0;
    try {
      if (together) {
        session.begin();
      }
      for (; done < counts.length; done++) {
        counts[done] = update.applyAsLong(entries.get(done));
      }
      if (together) {
        session.commit();
      }
      return counts;
    } catch (RuntimeException e) {
      SQLException cause = Failures.translate(e);
      String entry = done < counts.length ? " at its statement " + (done + 1) : "";
      throw new BatchUpdateException(
          "The batch failed%s%s. %s"
              .formatted(entry, together ? ", and is undone" : "", cause.getMessage()),
          cause.getSQLState(),
          0,
          Arrays.copyOf(counts, together ? 0 : done),
          cause);
    } finally {
      entries.clear();
      if (together) {
        session.rollback();
      }
    }
  }

  private boolean onlyWrites() {
    return entries.stream()
        .map(Entry::sql)
        .distinct()
        .allMatch(sql -> Command.parse(sql).orElse(null) instanceof Command.Write);
  }
}
