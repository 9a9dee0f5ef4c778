package io.accio.engine.activity;

import com.google.common.base.Ascii;
import io.accio.parse.Secrets;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement, as far as it has come.
 *
 * @param sql the start of its text. It is empty if the text could not be parsed.
 * @param rows how many it has given or changed
 * @param bytes how many it has read, by source
 * @param sqlState of its failure
 */
public record QueryRecord(
    long id,
    int session,
    Caller caller,
    @Nullable InetSocketAddress client,
    String sql,
    State state,
    Instant started,
    Duration time,
    long rows,
    Map<String, Long> bytes,
    @Nullable String sqlState) {
  /** A statement runs until its last row has been read, or its result is closed. */
  public enum State {
    RUNNING,
    DONE,
    FAILED,
    CANCELLED;

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  /** Without its passwords, which are looked for only now, as most texts are never shown. */
  @Override
  public String sql() {
    return Secrets.hiddenIn(sql);
  }

  @Override
  public String toString() {
    return "statement " + id;
  }
}
