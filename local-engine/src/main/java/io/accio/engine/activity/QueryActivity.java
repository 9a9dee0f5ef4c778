package io.accio.engine.activity;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.activity.QueryRecord.State;
import io.accio.executor.ResultStream;
import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Follows one run of a statement. That ends once it has returned and every result that it has
 * opened has ended, so a cursor's query runs for as long as the cursor has rows.
 */
final class QueryActivity {
  private static final int LONGEST_TEXT = 4096;

  private final Activity all;
  private final SessionActivity session;
  private final long id;
  private final Caller caller;
  private final String sql;
  private final Cancellation cancellation;
  private final Instant started = Instant.now();
  private final long startNanos = System.nanoTime();
  private final List<ResultStream> open = new ArrayList<>(1);
  private final Map<String, Long> bytesOfEnded = new TreeMap<>();
  private boolean returned;
  private long rows;
  private @Nullable Throwable failure;
  private @Nullable QueryRecord last;

  QueryActivity(Activity all, SessionActivity session, String sql, Cancellation cancellation) {
    this.all = all;
    this.session = session;
    this.id = all.nextQueryId();
    this.caller = session.caller();
    this.sql = shortened(sql);
    this.cancellation = cancellation;
  }

  SessionActivity session() {
    return session;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  void watch(ResultStream result) {
    synchronized (this) {
      open.add(result);
    }
    result.onEnd((whole, thrown) -> ended(result, whole, thrown));
  }

  void returned(long changedRows, @Nullable Throwable thrown) {
    synchronized (this) {
      returned = true;
      rows = changedRows;
      failure = thrown;
    }
    endIfDone();
  }

  synchronized QueryRecord record() {
    return last != null ? last : record(State.RUNNING, null);
  }

  /** A result that ends before the statement returns is a step of its work, or a failed attempt. */
  private void ended(ResultStream result, boolean whole, @Nullable Throwable thrown) {
    synchronized (this) {
      open.remove(result);
      addBytes(result, bytesOfEnded);
      if (returned && failure == null) {
        rows += result.rowsGiven();
        failure = whole || thrown != null ? thrown : cancellation.reason();
      }
    }
    endIfDone();
  }

  private void endIfDone() {
    QueryRecord done;
    synchronized (this) {
      if (last != null || !returned || !(open.isEmpty() || failure != null)) {
        return;
      }
      done = failure == null ? record(State.DONE, null) : failed(failure);
      last = done;
      failure = null;
    }
    all.end(this, done);
  }

  private QueryRecord failed(Throwable thrown) {
    ErrorCode code = thrown instanceof AccioException known ? known.code() : ErrorCode.INTERNAL;
    boolean stopped =
        code == ErrorCode.CANCELLED
            || code == ErrorCode.TERMINATED
            || code == ErrorCode.CONNECTION_LOST;
    return record(
        stopped ? State.CANCELLED : State.FAILED,
        session.isEmbedded() ? code.sqlState() : code.sqlStateOnTheWire());
  }

  private QueryRecord record(State state, @Nullable String sqlState) {
    Map<String, Long> bytes = new TreeMap<>(bytesOfEnded);
    long given = rows;
    for (ResultStream result : open) {
      addBytes(result, bytes);
      given += returned ? result.rowsGiven() : 0;
    }
    return new QueryRecord(
        id,
        session.id(),
        caller,
        session.clientAddress(),
        sql,
        state,
        started,
        Duration.ofNanos(System.nanoTime() - startNanos),
        given,
        bytes,
        sqlState);
  }

  private static void addBytes(ResultStream result, Map<String, Long> bySource) {
    result.fetches().forEach(fetch -> bySource.merge(fetch.source(), fetch.bytes(), Long::sum));
  }

  private static String shortened(String text) {
    if (text.length() <= LONGEST_TEXT) {
      return text;
    }
    return text.substring(
        0, Character.isLowSurrogate(text.charAt(LONGEST_TEXT)) ? LONGEST_TEXT - 1 : LONGEST_TEXT);
  }
}
