package io.accio.cli;

import io.accio.core.RewriteOptions;
import io.accio.core.Strategy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to plan a query. */
final class PlanningOptions {
  @Option(
      names = "--strategy",
      paramLabel = "NAME",
      description = "How joins are placed: benefit (the default), goo, dpsize, pushdown or nopush.")
  Strategy strategy = RewriteOptions.DEFAULT.strategy();

  @Option(
      names = "--target",
      paramLabel = "ENGINE",
      description =
          "The engine that finishes the query: duckdb, or for rewrite also postgres, spark,"
              + " clickhouse or polars.")
  @Nullable String target;

  /** For a query that Accio runs itself. */
  RewriteOptions rewriteOptions() {
    return rewriteOptions(RewriteOptions.DEFAULT.target().name());
  }

  RewriteOptions rewriteOptions(String defaultTarget) {
    return RewriteOptions.DEFAULT
        .withStrategy(strategy)
        .withTarget(Objects.requireNonNullElse(target, defaultTarget));
  }
}
