package io.accio.engine.access;

import static java.util.Objects.requireNonNull;

import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.executor.ResultStream;
import io.accio.transfer.Cancellation;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rights that one planning of a query has relied on, its user's and those of its views' owners.
 * The query ends as soon as one of them is lost, and its errors keep quiet about what the views
 * hide.
 */
public final class ReadAuthorization {
  /** These come from outside the query, and say nothing of it. */
  private static final Set<ErrorCode> INTERRUPTIONS =
      Set.of(
          ErrorCode.CANCELLED,
          ErrorCode.TERMINATED,
          ErrorCode.CONNECTION_LOST,
          ErrorCode.INVALID_AUTHORIZATION);

  private final SessionUser user;
  private final Rights rights;
  private final Queue<Predicate<Rights>> required = new ConcurrentLinkedQueue<>();
  private volatile boolean readsHidden;
  private volatile boolean readsOpaqueView;
  private final AtomicReference<@Nullable AccioException> refused = new AtomicReference<>();

  public ReadAuthorization(SessionUser user) {
    this.user = user;
    this.rights = user.rights();
  }

  /** The user's, as they were when planning began. */
  public Rights rights() {
    return rights;
  }

  /** Notes a test of the user's rights that must hold for as long as the query runs. */
  public void require(Predicate<Rights> test) {
    if (!test.test(rights)) {
      throw new IllegalStateException("A name was resolved without the right to it");
    } else if (!user.isEmbedded()) {
      required.add(test);
    }
  }

  /** Notes that a plain view brings something into the query that the user may not read. */
  public void noteHidden() {
    readsHidden = true;
  }

  /** Notes that it reads a materialized view whose inputs the user may not read. */
  public void noteOpaqueView() {
    readsOpaqueView = true;
  }

  public boolean hidesAnything() {
    return readsHidden || readsOpaqueView;
  }

  /**
   * A plan shows the tables beneath a view, and its counts tell of rows that the view leaves out.
   */
  public void requireExplainable() {
    if (readsHidden) {
      throw refusal(
          new AccioException(
              ErrorCode.NOT_ALLOWED,
              "EXPLAIN takes the right to read all that the query's views read."));
    }
  }

  /** Starts the query, and from then until its result is closed, cancels it if a right is lost. */
  public ResultStream run(Cancellation cancellation, Supplier<ResultStream> start) {
    if (user.isEmbedded()) {
      return start.get();
    }

    Cancellation.Registration watch = user.onChange(() -> recheck(cancellation));
    try {
      recheck(cancellation);
      cancellation.check();
      ResultStream result = start.get();
      // Its rows may be from a commit that has also taken a right away, and has yet to say so.
      recheck(cancellation);
      result.whenClosed(watch::close);
      result.reportFailuresAs(this::told);
      return result;
    } catch (RuntimeException | Error e) {
      watch.close();
      throw e;
    }
  }

  /** What the user is told of a failure. One with a position is about the text that they wrote. */
  public AccioException told(AccioException failure) {
    if (readsOpaqueView && failure.code() == ErrorCode.NOT_CURRENT) {
      return new AccioException(failure.code(), "A view that the query reads is not current.")
          .withHint("accio.views shows its state, and its owner can see the reason there.");
    }
    return readsHidden && failure.position().isEmpty() ? withheld(failure) : failure;
  }

  /** Keeps only the code, as the text may have a hidden table's name or one of its values. */
  public AccioException withheld(AccioException failure) {
    if (INTERRUPTIONS.contains(failure.code()) || failure.equals(refused.get())) {
      return failure;
    }
    String kind = failure.code().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return new AccioException(
            failure.code(),
            "The query failed (%s). The details may concern what its views hide from you."
                .formatted(kind))
        .withHint("The views' owner can run it to see them.");
  }

  private void recheck(Cancellation cancellation) {
    try {
      Rights now = user.rights();
      if (!now.equals(rights) && !required.stream().allMatch(test -> test.test(now))) {
        throw new AccioException(
            ErrorCode.NOT_ALLOWED, "A right that this query needs has been taken away.");
      }
    } catch (AccioException e) {
      cancellation.cancel(refusal(e));
    }
  }

  /** The first of its own, which it does not withhold. */
  private AccioException refusal(AccioException why) {
    refused.compareAndSet(null, why);
    return requireNonNull(refused.get());
  }
}
