package io.accio.store.replica;

import static java.util.Objects.requireNonNull;

import io.accio.source.Source;
import io.accio.store.Store;
import io.accio.store.StoreMetadata;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.ChangeLog;
import io.accio.transfer.feed.TableReader;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What a source's replicas are kept current through, under one configuration of that source.
 *
 * @param source null if the store knows it but the configuration does not
 * @param follower null if its log is not followed
 * @param leftovers where an earlier follower left a log that we may no longer follow, if it did
 * @param ended fired when another configuration is about to replace this one
 */
record SourceLink(
    @Nullable Source source,
    @Nullable LogFollower follower,
    AtomicReference<StoreMetadata.@Nullable LogPosition> leftovers,
    Cancellation ended) {

  /**
   * @param position where the source's log was left
   * @param onLoss is run when a followed replica needs loading again
   */
  static SourceLink of(
      Store store,
      TableReader reader,
      @Nullable Source source,
      StoreMetadata.@Nullable LogPosition position,
      Runnable onLoss) {
    ChangeLog log = source == null ? null : ChangeLog.of(source).orElse(null);
    LogFollower follower =
        source == null || log == null
            ? null
            : new LogFollower(store, reader, source, log, position, onLoss);
    return new SourceLink(
        source,
        follower,
        new AtomicReference<>(follower == null ? position : null),
        new Cancellation());
  }

  boolean hasEnded() {
    return ended.reason() != null;
  }

  /** Stops following, and tells where the log was left if the source may have something of ours. */
  StoreMetadata.@Nullable LogPosition stop() {
    return follower == null ? leftovers.get() : follower.stop();
  }

  /** Removes from the source what a follower has made there. None may be running. */
  void removeFromSource(Store store, Cancellation stop) {
    Source from = requireNonNull(source);
    ChangeLog.ofKind(from).ifPresent(log -> log.remove(from, store.owner()));
    store.write(stop, epoch -> epoch.metadata().forgetPosition(from.name()));
    leftovers.set(null);
  }
}
