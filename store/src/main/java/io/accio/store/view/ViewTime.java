package io.accio.store.view;

import com.google.common.collect.Comparators;
import io.accio.store.Store;
import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * Moves the views' clocks when a reader or a subscriber needs that, so that time costs nothing
 * while nobody looks. All move in one epoch, and so agree on the time.
 */
final class ViewTime {
  /** How far a subscriber may be behind the clock. */
  private static final Duration TICK = Duration.ofSeconds(1);

  private final Store store;
  private final List<View> views;
  private volatile InstantSource source = InstantSource.system();

  /**
   * @param views a list that its owner keeps current
   */
  ViewTime(Store store, List<View> views) {
    this.store = store;
    this.views = views;
  }

  void setSource(InstantSource source) {
    this.source = source;
  }

  Instant now() {
    return source.instant().truncatedTo(ChronoUnit.MICROS);
  }

  boolean isDue(View view) {
    Instant now = now();
    return view.isOutside(now.minus(TICK), now);
  }

  /** Brings a view to some time since it was asked for, and tells whether it had to be moved. */
  boolean advance(View view, Instant asked, Cancellation stop) {
    Instant latest = now();
    // The system's clock may have been set back since.
    boolean behind = view.isOutside(Comparators.min(asked, latest), latest);
    if (behind) {
      store.write(
          stop,
          epoch -> {
            Instant now = now();
            views.forEach(each -> each.updater().moveClock(epoch, now));
          });
    }
    return behind;
  }
}
