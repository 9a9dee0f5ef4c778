package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.DefinedQuery;
import io.accio.core.Description;
import io.accio.core.RewriteOptions;
import io.accio.core.RewritePlan;
import io.accio.core.Rewriter;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.engine.query.LocalRelations;
import io.accio.engine.query.QueryAttempts;
import io.accio.engine.query.QueryAttempts.Planning;
import io.accio.engine.query.QueryOptions;
import io.accio.engine.query.QueryingSession;
import io.accio.engine.query.ReadScope;
import io.accio.engine.query.TransactionSnapshot;
import io.accio.executor.PlanRunner;
import io.accio.parse.Name;
import io.accio.parse.Statement;
import io.accio.parse.Statement.Select;
import io.accio.setting.Settings;
import io.accio.target.LocalTable;
import io.accio.target.Target;
import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Plans and runs the queries of one statement.
 *
 * @param lookups gives each planning its sight of the views and local tables
 */
record QueryRunner(
    Rewriter rewriter,
    PlanRunner runner,
    ReadScope scope,
    Function<QueryOptions, LocalRelations> lookups,
    QueryOptions settings,
    Cancellation cancellation) {

  /** A replica or view could stand for another state of a source than the snapshot has. */
  QueryRunner in(TransactionSnapshot snapshot) {
    return new QueryRunner(
        rewriter, runner, snapshot.forStatement(), lookups, settings.withoutCopies(), cancellation);
  }

  /** Its queries take this time for the present. */
  QueryRunner at(Instant start) {
    Instant now = start.truncatedTo(ChronoUnit.MICROS);
    return withLookups(lookup -> lookup.startedAt(now));
  }

  /** Its queries see this session in the system tables. */
  QueryRunner of(QueryingSession session) {
    return withLookups(lookup -> lookup.in(session));
  }

  /** Its queries can also read this table. */
  QueryRunner with(LocalTable table) {
    return withLookups(lookup -> lookup.with(table));
  }

  StreamedResult query(Select query, List<@Nullable Object> parameters) {
    return new StreamedResult(attemptsToRun().run(planner(query, parameters)), settings.timeZone());
  }

  QueryResult query(RewritePlan plan) {
    requireOwn(plan.target());
    QueryAttempts attempts = attempts();
    LocalRelations lookup = attempts.lookup();
    for (LocalTable table : plan.localTables()) {
      if (lookup.find(table.name()).filter(now -> now.from().equals(table.from())).isEmpty()) {
        throw new AccioException(
            ErrorCode.STALE_PLAN, table + " has changed since the plan was made.");
      }
    }
    return new StreamedResult(attempts.run(plan), settings.timeZone());
  }

  Description describe(Select query) {
    return attempts()
        .plan((lookup, options) -> rewriter.describe(query, settings.settings(), lookup));
  }

  /** For a new view or table, whose first columns may be given other names. */
  DefinedQuery define(
      Select query, List<Name> names, List<@Nullable Object> parameters, Settings under) {
    return attempts()
        .plan(
            (lookup, options) ->
                DefinedQuery.of(
                    query,
                    names,
                    parameters,
                    under,
                    new FederatedCatalog(rewriter.sources(), lookup)));
  }

  /** Whether a query reads, by way of views, anything that its user may not read. */
  boolean readsHidden(Select query, Settings under) {
    return attempts()
        .plan(
            (lookup, options) -> {
              rewriter.describe(query, under, lookup);
              return lookup.authorization().hidesAnything();
            });
  }

  Explanation explain(Statement.Explain explain, List<@Nullable Object> parameters) {
    List<String> notes = new ArrayList<>();
    Planning<RewritePlan> planner =
        (lookup, chosen) -> {
          RewritePlan plan = planner(explain.query(), parameters).apply(lookup, chosen);
          lookup.authorization().requireExplainable();
          notes.clear();
          notes.addAll(lookup.explain());
          return plan;
        };
    if (!explain.analyze()) {
      return Explanation.of(attempts().plan(planner)).withNotes(notes);
    }
    long start = System.nanoTime();
    QueryAttempts attempts = attemptsToRun();
    try (QueryResult result = new StreamedResult(attempts.run(planner), settings.timeZone())) {
      long rows = 0;
      for (Rows cursor = result.rows(); cursor.next(); ) {
        rows++;
      }
      Duration time = Duration.ofNanos(System.nanoTime() - start);
      attempts.retries().forEach(reason -> notes.add(reason.describe()));
      return new Explanation(
              result.plan(), new Explanation.Analysis(result.statistics(), rows, time))
          .withNotes(notes);
    }
  }

  private QueryRunner withLookups(UnaryOperator<LocalRelations> change) {
    return new QueryRunner(
        rewriter, runner, scope, lookups.andThen(change), settings, cancellation);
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

  private Planning<RewritePlan> planner(Select query, List<@Nullable Object> parameters) {
    return (lookup, chosen) ->
        rewriter.rewrite(query, parameters, chosen, settings.settings(), lookup, lookup.copies());
  }

  private QueryAttempts attempts() {
    return new QueryAttempts(runner, scope, lookups, settings, cancellation);
  }

  private QueryAttempts attemptsToRun() {
    requireOwn(settings.options().target());
    return attempts();
  }
}
