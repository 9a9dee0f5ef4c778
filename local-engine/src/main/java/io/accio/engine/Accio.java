package io.accio.engine;

import io.accio.config.Configuration;
import io.accio.core.RewriteOptions;
import io.accio.core.RewritePlan;
import io.accio.transfer.Cancellation;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries over the configured sources. Safe to share between threads. {@code rewriter()} gives
 * the planner that it uses.
 */
public final class Accio implements AutoCloseable {
  private Accio() {}

  public static Accio open(Path folder) {
    throw new UnsupportedOperationException();
  }

  public static Accio open(Configuration configuration) {
    throw new UnsupportedOperationException();
  }

  public QueryResult query(String sql) {
    return query(sql, List.of(), RewriteOptions.DEFAULT, new Cancellation());
  }

  /** Returns once the first rows are ready. The cancellation works until the result is closed. */
  public QueryResult query(
      String sql,
      List<@Nullable Object> parameters,
      RewriteOptions options,
      Cancellation cancellation) {
    throw new UnsupportedOperationException();
  }

  /** Runs a plan as it is; it fails with STALE_PLAN if a table has changed since it was made. */
  public QueryResult query(RewritePlan plan, Cancellation cancellation) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
