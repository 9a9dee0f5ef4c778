package io.accio.store.replica;

import io.accio.config.AccioException;
import io.accio.config.EventLog;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.store.Store;
import io.accio.store.StoreMetadata;
import io.accio.transfer.CancellableLock;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.ChangeLog;
import io.accio.transfer.feed.TableReader;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one source's replicas are kept current through: the source as it is configured now, and the
 * follower of its log. A reload replaces both, in its turn among the work that uses them.
 */
final class SourceLink {
  /**
   * @param source null if the store knows it but the configuration does not
   * @param follower null if its log is not followed
   * @param ended fired when another configuration is about to replace this one
   */
  private record Configured(
      @Nullable Source source, @Nullable LogFollower follower, Cancellation ended) {}

  private final Store store;
  private final Sources sources;
  private final TableReader reader;
  private final String name;
  private final Runnable requestLoad;
  private final CancellableLock lock = new CancellableLock();
  private volatile Configured current;

  /** Where an earlier follower left a log that the configuration no longer lets us follow. */
  private StoreMetadata.@Nullable LogPosition leftover;

  /**
   * @param position where the source's log was left
   * @param requestLoad is run when replicas may need loading again
   */
  SourceLink(
      Store store,
      Sources sources,
      TableReader reader,
      String name,
      StoreMetadata.@Nullable LogPosition position,
      Runnable requestLoad) {
    this.store = store;
    this.sources = sources;
    this.reader = reader;
    this.name = name;
    this.requestLoad = requestLoad;
    this.current = configure(position);
  }

  @Nullable Source source() {
    return current.source();
  }

  Source requireSource() {
    return Optional.ofNullable(source()).orElseThrow(() -> TableInspector.notConfigured(name));
  }

  @Nullable LogFollower follower() {
    return current.follower();
  }

  boolean isBeingReplaced() {
    return current.ended().reason() != null;
  }

  /** Like {@link #use}, while no other work has its turn. */
  void inTurn(Cancellation stop, Consumer<Cancellation> work) {
    use(stop, own -> lock.take(own, () -> work.accept(own)));
  }

  /** Does work from start to end under one configuration: a reload stops it, and it starts over. */
  void use(Cancellation stop, Consumer<Cancellation> work) {
    while (true) {
      Cancellation ended = current.ended();
      try {
        store
            .threads()
            .run(
                stop,
                own -> {
                  try (Cancellation.Registration unused = ended.onCancel(own::cancel)) {
                    work.accept(own);
                  }
                });
      } catch (AccioException e) {
        if (ended.reason() == null) {
          throw e;
        }
      }
      if (ended.reason() == null) {
        return;
      }
      store.threads().await(stop, () -> !isBeingReplaced());
    }
  }

  /**
   * Goes over to another configuration of the source, or to none. Nothing reads the old one by the
   * time that the new one is adopted.
   *
   * @param disown gives up the replicas' rows, which the new source might not have
   */
  void replace(Sources next, Runnable disown, Runnable adopt) {
    current.ended().cancel();
    lock.takeUninterruptibly(
        () -> {
          LogFollower follower = follower();
          if (follower != null) {
            leftover = follower.stop();
          }
          try {
            if (!sources.reachSameData(name, next)) {
              disown.run();
              tryToRemoveLeftovers();
            }
            adopt.run();
          } finally {
            current = configure(leftover);
            requestLoad.run();
            store.threads().signal();
          }
        });
  }

  /** Removes from the source what an earlier follower has made there. Call it in turn. */
  void removeLeftovers(Cancellation stop) {
    Source source = source();
    if (leftover != null && source != null) {
      ChangeLog.ofKind(source).ifPresent(log -> log.remove(source, store.owner()));
      store.write(stop, epoch -> epoch.metadata().forgetPosition(name));
      leftover = null;
    }
  }

  private void tryToRemoveLeftovers() {
    try {
      removeLeftovers(new Cancellation());
    } catch (AccioException e) {
      EventLog.warn("A replication slot or publication may have been left in source " + name, e);
    }
  }

  private Configured configure(StoreMetadata.@Nullable LogPosition position) {
    Source source = sources.find(name).orElse(null);
    ChangeLog log = source == null ? null : ChangeLog.of(source).orElse(null);
    LogFollower follower =
        source == null || log == null
            ? null
            : new LogFollower(store, reader, source, log, position, requestLoad);
    leftover = follower == null ? position : null;
    return new Configured(source, follower, new Cancellation());
  }
}
