package io.accio.engine.activity;

import java.net.InetSocketAddress;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A session at one moment.
 *
 * @param query its latest statement
 */
public record SessionRecord(
    int id,
    Caller caller,
    @Nullable InetSocketAddress client,
    Instant started,
    State state,
    @Nullable Instant transactionStarted,
    @Nullable QueryRecord query) {
  /** Each prints as PostgreSQL words it. */
  public enum State {
    ACTIVE("active"),
    IDLE("idle"),
    IN_TRANSACTION("idle in transaction"),
    IN_FAILED_TRANSACTION("idle in transaction (aborted)");

    private final String words;

    State(String words) {
      this.words = words;
    }

    @Override
    public String toString() {
      return words;
    }
  }

  /** When it became active or idle; null before its first statement. */
  public @Nullable Instant stateChanged() {
    if (query == null) {
      return null;
    }
    return state == State.ACTIVE || query.state() == QueryRecord.State.RUNNING
        ? query.started()
        : query.started().plus(query.time());
  }
}
