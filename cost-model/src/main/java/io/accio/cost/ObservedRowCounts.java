package io.accio.cost;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The real row counts of relations that were estimated badly. A relation is known by a signature
 * that the planner makes; two that share one by chance only share an estimate. Safe to share
 * between threads.
 */
public final class ObservedRowCounts {
  /** An estimate within this factor, or this many rows, is left alone, so that plans settle. */
  private static final double TOLERATED_FACTOR = 2;

  private static final double TOLERATED_ROWS = 100;

  private final Cache<Long, Double> counts =
      Caffeine.newBuilder().maximumSize(10_000).expireAfterWrite(Duration.ofMinutes(30)).build();
  private final AtomicLong corrections = new AtomicLong();

  ObservedRowCounts() {}

  /** The count that was seen, or else the estimate. */
  public double rows(long signature, double estimate) {
    Double seen = counts.getIfPresent(signature);
    return seen == null ? estimate : seen;
  }

  /** Notes that a relation had so many rows; at least so many if the count is not {@code whole}. */
  public void observe(long signature, double estimate, double count, boolean whole) {
    double believed = rows(signature, estimate);
    if (isFarAbove(count, believed) || (whole && isFarAbove(believed, count))) {
      counts.put(signature, Math.max(1, count));
      corrections.incrementAndGet();
    }
  }

  /** A signature does not tell one database from another that has taken its name. */
  public void forget() {
    counts.invalidateAll();
  }

  /** Grows whenever a plan that is made again may come out better. */
  public long corrections() {
    return corrections.get();
  }

  private static boolean isFarAbove(double one, double other) {
    return one > TOLERATED_FACTOR * other + TOLERATED_ROWS;
  }
}
