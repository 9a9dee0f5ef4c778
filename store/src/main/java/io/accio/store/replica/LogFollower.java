package io.accio.store.replica;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.accio.config.AccioException;
import io.accio.source.Source;
import io.accio.store.BackgroundTask;
import io.accio.store.Epoch;
import io.accio.store.Health;
import io.accio.store.Store;
import io.accio.store.StoreMetadata;
import io.accio.store.StoreThreads;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.ChangeLog;
import io.accio.transfer.feed.Feed;
import io.accio.transfer.feed.FeedSetup;
import io.accio.transfer.feed.FollowedTable;
import io.accio.transfer.feed.Position;
import io.accio.transfer.feed.TableReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows one source's log. Its owner calls the methods that change what is followed, one at a
 * time; the feed's thread reports through a {@link ChangeApplier}.
 */
final class LogFollower {
  private static final Duration PROBE_INTERVAL = Duration.ofSeconds(2);
  private static final long IDLE_STORE_INTERVAL = SECONDS.toNanos(2);

  /** How far the stored time at which an idle log was current may fall behind. */
  private static final long STILL_STORE_INTERVAL = SECONDS.toNanos(60);

  /** How long a query waits for the replicas to catch up, before it reads the source. */
  private static final Duration MOMENT = Duration.ofSeconds(1);

  /** How long a statement waits for a feed that is failing to get in touch again. */
  private static final long PATIENCE = SECONDS.toNanos(10);

  private record Request(Replica replica, FollowedTable form) {}

  private final Store store;
  private final TableReader reader;
  private final Source source;
  private final ChangeLog log;
  private final Runnable onLoss;
  private final ReplicationLag replicationLag;
  private final BackgroundTask probe;
  private final ChangeApplier applier;
  private final Map<String, Request> requests = new ConcurrentHashMap<>();
  private final Map<Replica, AccioException> losses = new ConcurrentHashMap<>();
  private volatile @Nullable Feed feed;

  /** The stored position; empty before the first, and null while the source has nothing of ours. */
  private volatile @Nullable String stored;

  private volatile long storedAt;

  LogFollower(
      Store store,
      TableReader reader,
      Source source,
      ChangeLog log,
      StoreMetadata.@Nullable LogPosition place,
      Runnable onLoss) {
    this.store = store;
    this.reader = reader;
    this.source = source;
    this.log = log;
    this.stored = place == null ? null : place.position();
    this.replicationLag = new ReplicationLag(source.name(), place == null ? 0 : place.currentAt());
    this.onLoss = onLoss;
    this.probe = store.threads().newTask(this::probe);
    this.applier = new ChangeApplier(store, this);
  }

  ChangeLog log() {
    return log;
  }

  Health health() {
    return replicationLag.health();
  }

  Duration lag() {
    return replicationLag.lag();
  }

  long currentAt() {
    return replicationLag.currentAt();
  }

  /** Goes on from the stored position with the replicas that stand there, unless it has already. */
  void resume(List<Replica> replicas, Cancellation stop) {
    String position = stored;
    if (feed == null && !replicas.isEmpty() && position != null) {
      replicas.forEach(replica -> request(replica, replica.committed().form()));
      open(Position.parse(position), stop);
    }
  }

  /** Waits until each has been copied in this form, and tells what kept any from that. */
  Map<Replica, AccioException> follow(Map<Replica, FollowedTable> forms, Cancellation stop) {
    Feed open = feed;
    forms.forEach(
        (replica, form) -> {
          losses.remove(replica);
          if (request(replica, form) && open != null) {
            open.follow(form);
          }
        });
    if (open == null && !forms.isEmpty()) {
      open(null, stop);
    }
    Map<Replica, AccioException> failures = new HashMap<>();
    long start = System.nanoTime();
    forms.forEach(
        (replica, form) -> {
          BooleanSupplier copied = () -> replica.committed().follows(form);
          AccioException failure =
              await(stop, start, () -> copied.getAsBoolean() || losses.containsKey(replica));
          failure = losses.getOrDefault(replica, failure);
          if (failure != null && !copied.getAsBoolean()) {
            failures.put(replica, failure);
          }
        });
    return failures;
  }

  /** Whether the feed keeps it in the form that it has, and is not about to copy another. */
  boolean keeps(Replica replica) {
    ReplicaDefinition held = replica.committed();
    Request request = requests.get(held.form().id());
    return request != null && held.follows(request.form);
  }

  void unfollow(Replica replica, Cancellation stop) {
    Request request = requests.get(replica.committed().form().id());
    Feed open = feed;
    if (request != null && open != null) {
      // Both at once, or a later position would be stored beside a replica that has missed changes.
      store.write(
          stop,
          epoch -> {
            replica.lose(epoch);
            epoch.afterCommit(() -> requests.remove(request.form.id()));
          });
      open.unfollow(request.form);
    }
    losses.remove(replica);
  }

  /** Waits until the replicas hold all that the source has committed by now. */
  void catchUp(Cancellation stop) {
    Feed open = feed;
    if (open == null) {
      return;
    }
    long start = System.nanoTime();
    Position end = stop.interruptibly(open::current);
    replicationLag.aimAt(end, start);
    AccioException failure =
        await(
            stop,
            start,
            () -> replicationLag.hasReached(end) || replicationLag.hasLeft(end) || feed == null);
    if (failure != null) {
      throw failure;
    }
    if (replicationLag.hasLeft(end)) {
      catchUp(stop);
    }
  }

  /** Like {@link #catchUp}, but gives up after a moment. It tells where the log ended. */
  Optional<Position> catchUpSoon(Cancellation stop) {
    Feed open = feed;
    if (open == null || !health().isCurrent() || lag().compareTo(MOMENT) > 0) {
      return Optional.empty();
    }
    long start = System.nanoTime();
    Position end;
    try {
      end = open.current();
    } catch (AccioException unreachable) {
      return Optional.empty();
    }
    replicationLag.aimAt(end, start);
    store
        .threads()
        .await(
            stop,
            () -> replicationLag.hasReached(end) || System.nanoTime() - start > MOMENT.toNanos());
    return Optional.of(end).filter(replicationLag::hasReached);
  }

  /** Removes from the source what we have made there, if nothing is followed any more. */
  void releaseIfUnused(Cancellation stop) {
    if (requests.isEmpty() && stored != null) {
      closeFeed();
      stop.interruptibly(
          () -> {
            log.remove(source, store.owner());
            return source;
          });
      store.write(stop, epoch -> epoch.metadata().forgetPosition(source.name()));
      stored = null;
    }
  }

  /** Stops for good, and tells where another can go on; null if the source has nothing of ours. */
  StoreMetadata.@Nullable LogPosition stop() {
    probe.end();
    closeFeed();
    String position = stored;
    return position == null ? null : new StoreMetadata.LogPosition(position, currentAt());
  }

  void close() {
    closeFeed();
    if (!store.isDurable() && stored != null) {
      log.remove(source, store.owner());
    }
  }

  Optional<Replica> replica(FollowedTable table) {
    return Optional.ofNullable(requests.get(table.id())).map(Request::replica);
  }

  void lose(Epoch epoch, Replica replica, FollowedTable form, AccioException reason) {
    boolean unexpected = keeps(replica);
    replica.lose(epoch);
    epoch.afterCommit(
        () -> {
          if (requests.remove(form.id(), new Request(replica, form))) {
            losses.put(replica, reason);
          }
          if (unexpected) {
            onLoss.run();
          }
        });
  }

  void commit(Position position, Consumer<Epoch> changes) {
    String text = position.text();
    StoreMetadata.LogPosition place =
        new StoreMetadata.LogPosition(text, replicationLag.currentAt());
    try {
      store.write(new Cancellation(), changes.andThen(epoch -> epoch.reach(source.name(), place)));
    } catch (RuntimeException e) {
      fail(StoreThreads.explain(e));
      throw e;
    }
    stored = text;
    storedAt = System.nanoTime();
    Feed open = feed;
    if (open != null) {
      open.acknowledge(position);
    }
    reach(position);
  }

  void idle(Position position) {
    reach(position);
    long interval = position.text().equals(stored) ? STILL_STORE_INTERVAL : IDLE_STORE_INTERVAL;
    if (System.nanoTime() - storedAt > interval) {
      commit(position, epoch -> {});
    }
  }

  void fail(AccioException reason) {
    replicationLag.fail(reason);
    store.threads().signal();
  }

  private void reach(Position position) {
    if (replicationLag.reach(position)) {
      probe.soon();
    }
    store.threads().signal();
  }

  /** Tells whether that is news. */
  private boolean request(Replica replica, FollowedTable form) {
    Request request = new Request(replica, form);
    return !request.equals(requests.put(form.id(), request));
  }

  private void open(@Nullable Position position, Cancellation stop) {
    if (stored == null) {
      // Noted first, so that whatever the feed creates is removed even if we are killed now.
      store.write(stop, epoch -> epoch.reach(source.name(), StoreMetadata.LogPosition.START));
      stored = "";
    }
    List<FollowedTable> tables = requests.values().stream().map(Request::form).toList();
    replicationLag.restart();
    feed =
        log.open(
            new FeedSetup(source, reader, store.owner(), store.isDurable(), position, tables),
            applier);
    probe.soon();
  }

  private void closeFeed() {
    Feed open = feed;
    feed = null;
    if (open != null) {
      open.close();
      applier.discard();
    }
  }

  /** Gives the feed's failure, if that outlasts our patience before the condition comes true. */
  private @Nullable AccioException await(Cancellation stop, long start, BooleanSupplier condition) {
    store
        .threads()
        .await(
            stop,
            () ->
                condition.getAsBoolean()
                    || (System.nanoTime() - start > PATIENCE
                        && replicationLag.health().state() == Health.State.FAILED));
    AccioException failure = replicationLag.health().reason();
    if (condition.getAsBoolean()) {
      return null;
    }
    return failure == null ? await(stop, start, condition) : failure;
  }

  private void probe(Cancellation stop) {
    Feed open = feed;
    if (open != null) {
      probe.after(PROBE_INTERVAL);
      long start = System.nanoTime();
      try {
        replicationLag.aimAt(stop.interruptibly(open::current), start);
      } catch (AccioException e) {
        replicationLag.failUnlessCaughtUp(e);
      }
    }
  }
}
