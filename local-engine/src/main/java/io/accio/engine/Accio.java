package io.accio.engine;

import static java.util.stream.Collectors.joining;

import io.accio.config.AccioException;
import io.accio.config.Configuration;
import io.accio.config.ErrorCode;
import io.accio.core.RewriteOptions;
import io.accio.core.RewritePlan;
import io.accio.core.Rewriter;
import io.accio.core.parse.Explain;
import io.accio.target.Target;
import io.accio.transfer.Cancellation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries over the configured sources. Safe to share between threads.
 *
 * <pre>{@code
 * try (Accio accio = Accio.open(Path.of("sources"));
 *     QueryResult result = accio.query("SELECT … FROM crm.customer JOIN shop.orders ON …")) {
 *   Rows rows = result.rows();
 *   while (rows.next()) {
 *     System.out.println(rows.text(0));
 *   }
 * }
 * }</pre>
 */
public final class Accio implements AutoCloseable {
  /** How often a query is planned while its tables keep changing under it. */
  private static final int PLANNING_ATTEMPTS = 5;

  private final Rewriter rewriter;
  private final PlanRunner runner;

  private Accio(Rewriter rewriter, PlanRunner runner) {
    this.rewriter = rewriter;
    this.runner = runner;
  }

  public static Accio open(Path folder) {
    return open(Configuration.read(folder));
  }

  /** Connects to nothing until a query needs it. */
  public static Accio open(Configuration configuration) {
    Rewriter rewriter = Rewriter.open(configuration);
    try {
      return new Accio(rewriter, new PlanRunner(rewriter.sources(), configuration.local()));
    } catch (RuntimeException e) {
      rewriter.close();
      throw e;
    }
  }

  /** The planner, which shares this instance's connections and is closed with it. */
  public Rewriter rewriter() {
    return rewriter;
  }

  /** For statements of any kind, and for transactions. */
  public Session session() {
    return session(RewriteOptions.DEFAULT);
  }

  /** A session whose queries are planned with these options, until SET changes them. */
  public Session session(RewriteOptions options) {
    return new Session(this, options);
  }

  /** Returns once the first rows are ready. */
  public QueryResult query(String sql) {
    return query(sql, List.of(), RewriteOptions.DEFAULT, new Cancellation());
  }

  /** Returns once the first rows are ready. The cancellation works until the result is closed. */
  public QueryResult query(
      String sql,
      List<@Nullable Object> parameters,
      RewriteOptions options,
      Cancellation cancellation) {
    return Explain.parse(sql).isPresent()
        ? lines(explain(sql, parameters, options, cancellation), cancellation)
        : run(sql, parameters, options, cancellation);
  }

  /** Runs a plan as it is; it fails with STALE_PLAN if a table has changed since it was made. */
  public QueryResult query(RewritePlan plan, Cancellation cancellation) {
    requireOwn(plan.target());
    return runner.run(plan, Duration.ZERO, cancellation);
  }

  /** Explains a query, and runs it only if it starts with EXPLAIN ANALYZE. */
  public Explanation explain(String sql) {
    return explain(sql, List.of(), RewriteOptions.DEFAULT, new Cancellation());
  }

  /** Explains a query, and runs it only if it starts with EXPLAIN ANALYZE. */
  public Explanation explain(
      String sql,
      List<@Nullable Object> parameters,
      RewriteOptions options,
      Cancellation cancellation) {
    Explain explain = Explain.parse(sql).orElse(new Explain(false, sql));
    if (!explain.analyze()) {
      return Explanation.of(
          cancellation.interruptibly(() -> rewriter.rewrite(explain.query(), parameters, options)));
    }
    long start = System.nanoTime();
    try (QueryResult result = run(explain.query(), parameters, options, cancellation)) {
      long rows = 0;
      for (Rows cursor = result.rows(); cursor.next(); ) {
        rows++;
      }
      Duration time = Duration.ofNanos(System.nanoTime() - start);
      return new Explanation(
          result.plan(), new Explanation.Analysis(result.statistics(), rows, time));
    }
  }

  /** What each open query has cost so far, also before its first rows. Any thread may ask. */
  public List<QueryStatistics> running() {
    return runner.running();
  }

  /** Ends the queries that are still open, and closes every connection. */
  @Override
  public void close() {
    try (rewriter) {
      runner.close();
    }
  }

  private static void requireOwn(Target target) {
    if (!target.equals(RewriteOptions.DEFAULT.target())) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED,
          "Accio runs queries in duckdb. For "
              + target.name()
              + ", rewrite the query and run its plan there.");
    }
  }

  /** Makes the lines an answer like any other, by way of a query that reads no source. */
  private QueryResult lines(Explanation explanation, Cancellation cancellation) {
    List<@Nullable Object> lines = new ArrayList<>(explanation.toText().lines().toList());
    String sql =
        IntStream.range(0, lines.size())
            .mapToObj(place -> "(" + place + ", ?::text)")
            .collect(
                joining(
                    ", ",
                    "SELECT line AS \"" + Explain.COLUMN + "\" FROM (VALUES ",
                    ") AS t (place, line) ORDER BY place"));
    return run(sql, lines, RewriteOptions.DEFAULT, cancellation);
  }

  private QueryResult run(
      String sql,
      List<@Nullable Object> parameters,
      RewriteOptions options,
      Cancellation cancellation) {
    requireOwn(options.target());
    Duration planning = Duration.ZERO;
    for (int attempt = 1; ; attempt++) {
      long start = System.nanoTime();
      RewritePlan plan =
          cancellation.interruptibly(() -> rewriter.rewrite(sql, parameters, options));
      planning = planning.plusNanos(System.nanoTime() - start);
      try {
        return runner.run(plan, planning, cancellation);
      } catch (AccioException e) {
        if (e.code() != ErrorCode.STALE_PLAN || attempt == PLANNING_ATTEMPTS) {
          throw e;
        }
      }
    }
  }
}
