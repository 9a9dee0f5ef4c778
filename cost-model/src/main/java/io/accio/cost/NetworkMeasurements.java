package io.accio.cost;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.accio.config.EventLog;
import io.accio.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;

/**
 * What is known of the network to each source. A probe gives the first figures, and finished reads
 * correct them: no read is faster than its network, so a quick one proves a probe too slow, and a
 * slow one from a near source is a reason to probe its bandwidth.
 */
final class NetworkMeasurements {
  /** A shorter read says more of its latency than of its bandwidth. */
  private static final long TELLING_BYTES = 1 << 20;

  private final Cache<Source, NetworkCost> known =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(5)).build();
  private final Set<Source> suspected =
      Collections.newSetFromMap(Caffeine.newBuilder().weakKeys().<Source, Boolean>build().asMap());

  /** Probes outside the cache's lock, where waiting for a connection can be interrupted. */
  NetworkCost of(Source source) {
    // With costParams the user has said what things cost.
    if (!source.config().costFactors().isEmpty() || source.dialect().embedded(source.config())) {
      return NetworkCost.NONE;
    }
    NetworkCost cost = known.getIfPresent(source);
    if (cost == null) {
      try (Connection connection = source.connection()) {
        cost = NetworkCost.probe(source, connection, suspected.contains(source));
      } catch (SQLException e) {
        // A plan can do without. If the trouble lasts, reading the source will report it.
        EventLog.ignored("The network to a source could not be measured", e);
        cost = NetworkCost.NONE;
      }
      known.put(source, cost);
    }
    return cost;
  }

  void observe(Source source, long bytes, Duration time) {
    NetworkCost cost = known.getIfPresent(source);
    if (cost == null) {
      return;
    }
    NetworkCost bounded = cost.noSlowerThan(bytes, (double) time.toNanos());
    if (!bounded.equals(cost)) {
      known.put(source, bounded);
    } else if (bytes >= TELLING_BYTES
        && cost.equals(NetworkCost.NONE)
        && NetworkCost.isSlow(bytes, (double) time.toNanos())
        && suspected.add(source)) {
      known.invalidate(source);
    }
  }
}
