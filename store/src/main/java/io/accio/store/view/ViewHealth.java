package io.accio.store.view;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.store.Health;
import io.accio.store.Store;
import io.accio.store.StoredRelation;
import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether a view may be read, why not, and how long its readers wait. */
final class ViewHealth {
  /** How long a reader waits for a view that has failed but is being tried again. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /**
   * A source's catalog and room in the store are needed only to follow changes, and until one comes
   * none is missed.
   */
  private static final Set<ErrorCode> FAULTS_OF_OTHERS =
      Set.of(ErrorCode.SOURCE_FAILED, ErrorCode.OUT_OF_RESOURCES);

  private final Store store;
  private final View view;
  private final ViewClock clock;
  private volatile @Nullable AccioException error;
  private volatile boolean overdue;

  ViewHealth(Store store, View view, ViewClock clock) {
    this.store = store;
    this.view = view;
    this.clock = clock;
  }

  Health get() {
    if (view.isDropped()) {
      return Health.failed(new AccioException(ErrorCode.UNKNOWN_TABLE, "It has been dropped."));
    }
    Health below =
        store.health().isCurrent()
            ? Health.worst(view.inputs().stream().map(StoredRelation::health))
            : store.health();
    AccioException own = error;
    if (!below.isCurrent()) {
      return below;
    } else if (own != null
        && (view.updater().isStale()
            || !clock.health().isCurrent()
            || !FAULTS_OF_OTHERS.contains(own.code()))) {
      return Health.failed(own, view.updater().repair().isImminent());
    }
    return view.updater().isStale() || overdue ? Health.CATCHING_UP : clock.health();
  }

  void awaitCurrent(Cancellation stop) {
    long start = System.nanoTime();
    store
        .threads()
        .await(
            stop,
            () -> {
              Health health = get();
              AccioException reason = health.reason();
              boolean patient = System.nanoTime() - start < PATIENCE.toNanos();
              if (reason != null && !(patient && health.state() == Health.State.RETRYING)) {
                // A position would be one in the view's own text.
                throw reason
                    .restated(
                        view.isDropped() ? ErrorCode.UNKNOWN_TABLE : ErrorCode.NOT_CURRENT,
                        "The view " + view.label() + " is not current. " + reason.problem())
                    .withPosition(null);
              }
              return health.isCurrent();
            });
  }

  /** The view's own, not that of its inputs. */
  @Nullable AccioException error() {
    return error;
  }

  void setOverdue(boolean overdue) {
    this.overdue = overdue;
  }

  void setError(@Nullable AccioException next) {
    AccioException previous = error;
    error = next;
    if (previous == null && next != null) {
      EventLog.warn("The view " + view.label() + " has failed, and will be tried again", next);
    } else if (previous != null && next == null) {
      EventLog.info("The view " + view.label() + " has recovered.");
    }
  }
}
