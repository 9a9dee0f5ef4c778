package io.accio.engine.query;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.Optimization;
import io.accio.core.RetryReason;
import io.accio.core.RewriteOptions;
import io.accio.core.RewritePlan;
import io.accio.core.Shortcut;
import io.accio.executor.AdmissionQueue;
import io.accio.executor.MemoryLimitException;
import io.accio.executor.PlanRunner;
import io.accio.executor.ResultStream;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The loop that plans and runs one query, and does so again for a {@link RetryReason}. */
public final class QueryAttempts {
  /** After so many changes of its tables, a query reads no copies. */
  private static final int CHANGES_WITH_COPIES = 3;

  /** The local engine may fail with these on a query that its source could have answered. */
  private static final Set<ErrorCode> LOCAL_LIMITS =
      Set.of(
          ErrorCode.UNSUPPORTED,
          ErrorCode.OUT_OF_RANGE,
          ErrorCode.INVALID_VALUE,
          ErrorCode.INTERNAL);

  /** Plans or describes a query with what one look at the store finds. */
  public interface Planning<T> extends BiFunction<LocalRelations, RewriteOptions, T> {}

  private final PlanRunner runner;
  private final ReadScope scope;
  private final Function<QueryOptions, LocalRelations> lookups;
  private final Cancellation cancellation;
  private final List<RetryReason> retries = new ArrayList<>();
  private QueryOptions settings;
  private LocalRelations lookup;
  private Sources sources;
  private boolean mayReplan = true;
  private Duration planningTime = Duration.ZERO;

  /** Null while the next attempt has to plan. */
  private @Nullable RewritePlan plan;

  private @Nullable Shortcut shortcut;
  private AdmissionQueue.@Nullable Ticket ticket;
  private @Nullable AccioException failureOverCopies;

  public QueryAttempts(
      PlanRunner runner,
      ReadScope scope,
      Function<QueryOptions, LocalRelations> lookups,
      QueryOptions settings,
      Cancellation cancellation) {
    this.runner = runner;
    this.scope = scope;
    this.lookups = lookups;
    this.settings = settings;
    this.cancellation = cancellation;
    this.sources = runner.sources().asOfNow();
    this.lookup = lookups.apply(settings);
  }

  /** The latest attempt's look at the store. */
  public LocalRelations lookup() {
    return lookup;
  }

  public List<RetryReason> retries() {
    return List.copyOf(retries);
  }

  /** Plans, and runs nothing. */
  public <T> T plan(Planning<T> planning) {
    return repeat(() -> Optional.of(planOnce(planning)));
  }

  /** Returns once the first rows are ready. */
  public ResultStream run(Planning<RewritePlan> planning) {
    return repeat(() -> runOnce(plan == null ? adopt(planOnce(planning)) : plan));
  }

  /** Runs a plan that the caller made, and no other. */
  public ResultStream run(RewritePlan given) {
    mayReplan = false;
    adopt(given);
    return repeat(() -> runOnce(given));
  }

  /** An attempt gives nothing if its shortcut fell short. */
  private <T> T repeat(Supplier<Optional<T>> attempt) {
    while (true) {
      RetryReason reason = RetryReason.SHORTCUT_FELL_SHORT;
      try {
        Optional<T> answer = attempt.get();
        if (answer.isPresent()) {
          return answer.get();
        }
      } catch (AccioException failure) {
        reason =
            reasonAfter(failure).orElseThrow(() -> lookup.authorization().told(toReport(failure)));
        if (reason == RetryReason.FAILED_OVER_COPIES) {
          failureOverCopies = failure;
        }
      }
      retries.add(reason);
      reason.log();
      prepareNext(reason);
    }
  }

  private Optional<RetryReason> reasonAfter(AccioException failure) {
    return Stream.of(
            RetryReason.OUT_OF_MEMORY,
            RetryReason.FAILED_OVER_COPIES,
            RetryReason.FAILED_WITHOUT_CAUSE,
            RetryReason.TABLES_CHANGED)
        .filter(reason -> mayReplan || reason == RetryReason.OUT_OF_MEMORY)
        .filter(reason -> count(reason) < reason.limit() && applies(reason, failure))
        .findFirst();
  }

  private boolean applies(RetryReason reason, AccioException failure) {
    return switch (reason) {
      case OUT_OF_MEMORY ->
          failure instanceof MemoryLimitException && ticket != null && ticket.wouldRetry();
      case FAILED_OVER_COPIES ->
          lookup.usesCopies() && LOCAL_LIMITS.contains(failure.code()) && !lookup.isOutdated();
      case FAILED_WITHOUT_CAUSE ->
          failure.code() == ErrorCode.INTERNAL
              && lookup.foundAny()
              && settings.options().allows(Optimization.KEY_FILTERS);
      case TABLES_CHANGED ->
          failure.code() == ErrorCode.STALE_PLAN
              || lookup.isOutdated()
              || replacedSource().isPresent();
      default -> false;
    };
  }

  private void prepareNext(RetryReason reason) {
    switch (reason) {
      case OUT_OF_MEMORY -> ticket().raiseClaim();
      case SHORTCUT_FELL_SHORT -> {
        shortcut = null;
        ticket = null;
      }
      case FAILED_OVER_COPIES -> replan(settings.withoutCopies());
      case FAILED_WITHOUT_CAUSE ->
          replan(settings.with(settings.options().without(Optimization.KEY_FILTERS)));
      case TABLES_CHANGED ->
          replan(count(reason) < CHANGES_WITH_COPIES ? settings : settings.withoutCopies());
      default -> throw new IllegalArgumentException(reason + " is not this loop's to act on");
    }
  }

  /** An outage must not hide what was wrong with a query that needed no source. */
  private AccioException toReport(AccioException last) {
    if (last.code() == ErrorCode.INTERNAL && lookup.foundAny() && lookup.isOutdated()) {
      return keptChanging();
    }
    return failureOverCopies != null && last.code() == ErrorCode.SOURCE_FAILED
        ? failureOverCopies
        : last;
  }

  private static AccioException keptChanging() {
    return new AccioException(
            ErrorCode.STALE_PLAN,
            "A local table or view was replaced while the query was being planned.")
        .withHint("Try again.");
  }

  private void replan(QueryOptions next) {
    settings = next;
    sources = runner.sources().asOfNow();
    lookup = lookups.apply(next);
    plan = null;
    ticket = null;
  }

  private <T> T planOnce(Planning<T> planning) {
    long start = System.nanoTime();
    T planned =
        scope.planning(
            cancellation,
            () -> cancellation.interruptibly(() -> planning.apply(lookup, settings.options())));
    planningTime = planningTime.plusNanos(System.nanoTime() - start);
    if (lookup.resolved().mixCommits()) {
      throw keptChanging();
    }
    return planned;
  }

  /** The rows are read at some moment of the run, so the views are checked before and after it. */
  private RewritePlan adopt(RewritePlan planned) {
    lookup.requireNoViewBehind();
    lookup.views().forEach(view -> view.awaitPresent(cancellation));
    plan = planned;
    shortcut = planned.shortcut().orElse(null);
    return planned;
  }

  private Optional<ResultStream> runOnce(RewritePlan full) {
    scope.beforeRun(lookup);
    ResultStream result =
        lookup
            .authorization()
            .run(
                cancellation,
                () ->
                    runner.run(
                        shortcut == null ? full : shortcut.plan(),
                        scope.readers(),
                        ticket(),
                        planningTime,
                        cancellation));
    lookup.system().keepFor(result);
    boolean usable = false;
    try {
      usable = isUsable(result);
      return usable ? Optional.of(result) : Optional.empty();
    } finally {
      if (!usable) {
        result.close();
      }
    }
  }

  /** False if its shortcut fell short. It throws if the rows may be wrong. */
  private boolean isUsable(ResultStream result) {
    Optional<Source> replaced = replacedSource();
    if (replaced.isPresent()) {
      // The plan was made for one database, and may have been sent to the other.
      throw replaced.get().reconfigured();
    } else if (lookup.resolved().areOlderThan(lookup.stored())) {
      throw keptChanging();
    } else if (shortcut != null && result.rowsReady() < shortcut.rows()) {
      return false;
    } else if (!lookup.stillHolds()) {
      throw new AccioException(
              ErrorCode.STALE_PLAN, "A view fell behind each time that it was read.")
          .withHint("Try again.");
    }
    scope.afterStart(lookup);
    return true;
  }

  /** A source that a reload has replaced since planning began, and that the query may read. */
  private Optional<Source> replacedSource() {
    RewritePlan planned = plan;
    return sources.differences(runner.sources()).stream()
        .filter(
            name ->
                planned == null
                    || planned.pushdowns().stream().anyMatch(each -> each.source().equals(name)))
        .flatMap(name -> sources.find(name).stream())
        .findFirst();
  }

  /** The attempts of one plan keep their place in the queue for memory. */
  private AdmissionQueue.Ticket ticket() {
    if (ticket == null) {
      ticket = runner.database().admission().newTicket();
    }
    return ticket;
  }

  private int count(RetryReason reason) {
    return Collections.frequency(retries, reason);
  }
}
