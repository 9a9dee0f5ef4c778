package io.accio.core;

import java.time.Duration;

/** Takes what came of a pushdown back to the planner, whose later plans are the better for it. */
@FunctionalInterface
public interface Feedback {
  Feedback NONE = (rows, bytes, time, keyed) -> {};

  /**
   * To be called once all of its rows have been read.
   *
   * @param time from sending its first statement to its last row
   * @param keyed whether keys were sent, so that it may have had fewer rows than its {@code sql}
   */
  void fetched(long rows, long bytes, Duration time, boolean keyed);
}
