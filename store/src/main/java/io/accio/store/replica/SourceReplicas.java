package io.accio.store.replica;

import io.accio.config.AccioException;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.source.Source;
import io.accio.source.Sources;
import io.accio.store.BackgroundTask;
import io.accio.store.Epoch;
import io.accio.store.Health;
import io.accio.store.NamedColumn;
import io.accio.store.Store;
import io.accio.store.StoreMetadata;
import io.accio.store.StoreThreads;
import io.accio.store.replica.ReplicaDefinition.Upkeep;
import io.accio.store.segment.BoundLayout;
import io.accio.store.segment.SegmentLayout;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.Position;
import io.accio.transfer.feed.TableReader;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The replicas of one source. Those that views read and that are not followed are always read
 * together, so that they are of one snapshot. Whatever fails is tried again in the background.
 */
final class SourceReplicas {
  private final Store store;
  private final Sources sources;
  private final TableReader reader;
  private final String name;
  private final BackgroundTask background;
  private final Map<TableName, Replica> replicas = new ConcurrentHashMap<>();
  private final RequiredColumns required = new RequiredColumns();
  private final ComparisonSchedule schedule = new ComparisonSchedule(required);

  private final SourceLink link;

  /**
   * @param name perhaps of a source that the store knows but the configuration does not
   * @param position where its log was left
   */
  SourceReplicas(
      Store store,
      Sources sources,
      TableReader reader,
      String name,
      StoreMetadata.@Nullable LogPosition position) {
    this.store = store;
    this.sources = sources;
    this.reader = reader;
    this.name = name;
    this.background = store.threads().newTask(this::repair);
    this.link = new SourceLink(store, sources, reader, name, position, background::soon);
  }

  void reopen(Epoch epoch, long id, ReplicaDefinition stored) {
    Source source = link.source();
    boolean kept =
        !stored.isOfEarlierRelease()
            || (source != null
                && new UpgradeCheck(store, source, link.follower())
                    .mayServe(stored, boundLayout(stored, stored.segmentation().applied())));
    ReplicaDefinition definition = kept ? stored : stored.unsound().from(null);
    Replica replica = new Replica(store, id, definition, this);
    replica.reopen(epoch);
    replicas.put(definition.table(), replica);
  }

  void start() {
    background.soon();
  }

  /** Goes over to other sources, which the given step adopts. */
  void relink(Sources next, Runnable adopt) {
    link.replace(next, this::disownAll, adopt);
  }

  Collection<Replica> all() {
    return replicas.values();
  }

  /** The replica of a table that is wanted. It may not have been loaded yet. */
  synchronized Replica get(TableName table) {
    return replicas.computeIfAbsent(
        table, key -> new Replica(store, store.newId(), ReplicaDefinition.unloaded(key), this));
  }

  /** Says which columns of which tables are needed, for the next load to act on. */
  synchronized void want(List<ViewRequirement> needs) {
    required.setViewed(needs);
    needs.forEach(need -> get(need.table()));
  }

  /** Takes, of all sources' declarations, those of this one. */
  synchronized void declare(List<ReplicaDeclaration> stored, List<ReplicaDeclaration> building) {
    required.setDeclared(own(stored), own(building));
    Stream.of(stored, building)
        .flatMap(some -> own(some).stream())
        .forEach(each -> get(each.table()));
  }

  RequiredColumns required() {
    return required;
  }

  Optional<Replica> find(TableName table) {
    return Optional.ofNullable(replicas.get(table));
  }

  boolean holds(Replica replica) {
    return replica.equals(replicas.get(replica.name()));
  }

  BoundLayout boundLayout(ReplicaDefinition held, SegmentLayout layout) {
    return BoundLayout.of(held.table().name(), held.columns(), held.key(), layout, sources);
  }

  /** Reads some rows of a replica anew, and tells whether that was called for. */
  boolean reload(Replica replica, Statement.Clause where, Settings settings, Cancellation stop) {
    AtomicBoolean done = new AtomicBoolean();
    link.inTurn(
        stop,
        own ->
            done.set(
                new PartialRefresh(store, reader, link.requireSource(), replica)
                    .run(where, settings, sources, own)));
    return done.get();
  }

  /** The end of the log, if the followed replicas have reached it or do within a moment. */
  Optional<Position> catchUpSoon(Cancellation stop) {
    LogFollower follower = link.follower();
    return follower == null ? Optional.empty() : follower.catchUpSoon(stop);
  }

  /** When the followed replicas are last known to have held all, in milliseconds since 1970. */
  long currentAt() {
    LogFollower follower = link.follower();
    return follower == null ? 0 : follower.currentAt();
  }

  /**
   * Makes these replicas hold all that the source has committed by now.
   *
   * @param tentative whether a failure of theirs is to leave no trace, as no view reads them yet
   */
  void refresh(Set<Replica> asked, boolean tentative, Cancellation stop) {
    link.use(
        stop,
        own -> {
          if (!asked.stream().allMatch(this::isKept)) {
            link.inTurn(own, inTurn -> load(asked, tentative, inTurn));
          }
          LogFollower follower = link.follower();
          if (follower != null && asked.stream().anyMatch(Replica::isFollowed)) {
            follower.catchUp(own);
          }
        });
  }

  /** Takes back those of these columns that were set aside, or throws why they still must be. */
  void readmit(TableName table, List<String> columns, Cancellation stop) {
    List<String> aside =
        columns.stream().filter(column -> required.isSetAside(table, column)).toList();
    Source source = link.source();
    if (source != null && !aside.isEmpty()) {
      // Tried apart, as a failed copy would hold up the views that do not read them.
      new ColumnReadCheck(store.threads(), reader, source, table, stop).read(aside);
      required.readmit(table, aside);
    }
  }

  /** Drops what is no longer wanted: now if the source allows it, and otherwise later. */
  void tidy(Cancellation stop) {
    try {
      link.inTurn(
          stop,
          own -> {
            dropUnwanted(own);
            release(own);
          });
    } catch (AccioException e) {
      background.soon();
    }
    if (all().stream().anyMatch(this::needsRepair)) {
      background.soon();
    }
    schedule.untilNext(all()).ifPresent(background::after);
  }

  Health health(Replica replica) {
    AccioException problem = replica.problem();
    LogFollower follower = link.follower();
    if (link.isBeingReplaced()) {
      return Health.CATCHING_UP;
    } else if (link.source() == null) {
      return Health.failed(TableInspector.notConfigured(name));
    } else if (problem != null) {
      return Health.failed(problem, background.isImminent());
    } else if (!isSettled(replica.committed()) || schedule.isOverdue(replica)) {
      return Health.CATCHING_UP;
    }
    return follower != null && replica.isFollowed() ? follower.health() : Health.CURRENT;
  }

  boolean isComparedUnasked(Replica replica) {
    return schedule.covers(replica);
  }

  Duration lag() {
    LogFollower follower = link.follower();
    return follower == null ? Duration.ZERO : follower.lag();
  }

  void close() {
    LogFollower follower = link.follower();
    if (follower != null) {
      follower.close();
    }
  }

  private void repair(Cancellation stop) {
    link.inTurn(stop, own -> load(Set.of(), false, own));
  }

  private void disownAll() {
    if (!replicas.isEmpty()) {
      store.write(new Cancellation(), epoch -> all().forEach(each -> each.disown(epoch)));
    }
  }

  /** Loads the replicas that were asked for, and those that need it. */
  private void load(Set<Replica> asked, boolean tentative, Cancellation stop) {
    Map<Replica, AccioException> failures;
    try {
      dropUnwanted(stop);
      if (link.source() == null && asked.isEmpty()) {
        return;
      }
      Source source = link.requireSource();
      LogFollower follower = link.follower();
      if (!new UpgradeCheck(store, source, follower).confirm(all(), stop)) {
        background.after(ComparisonSchedule.SHORTEST_REST);
      }
      failures =
          new ReplicaLoader(store, reader, source, follower, required, schedule, all())
              .load(
                  asked,
                  replica -> isDue(replica, asked),
                  replica -> !asked.contains(replica) && waitsForRefresh(replica),
                  tentative,
                  stop);
    } catch (RuntimeException e) {
      if (stop.reason() == null && !tentative) {
        all().stream()
            .filter(replica -> isDue(replica, asked))
            .forEach(replica -> replica.setProblem(StoreThreads.explain(e)));
      }
      background.after(Duration.ofSeconds(1));
      throw e;
    }
    failures.forEach(Replica::setProblem);
    store.threads().signal();
    schedule.untilNext(all()).ifPresent(background::after);
    if (asked.isEmpty()) {
      release(stop);
      ReplicaLoader.throwFirst(failures, failures.keySet());
    } else if (all().stream().anyMatch(this::needsRepair)) {
      background.after(ComparisonSchedule.SHORTEST_REST);
      ReplicaLoader.throwFirst(failures, asked);
    }
  }

  private List<ReplicaDeclaration> own(List<ReplicaDeclaration> declarations) {
    return declarations.stream().filter(each -> each.table().source().equals(name)).toList();
  }

  /** A snapshot that no view reads is not worth reading its table again after each failure. */
  private boolean waitsForRefresh(Replica replica) {
    return isSettled(replica.committed())
        && !replica.isFollowed()
        && !required.isViewed(replica.name())
        && !schedule.isDue(replica);
  }

  private boolean isDue(Replica replica, Set<Replica> asked) {
    return (asked.contains(replica) && !isKept(replica)) || needsRepair(replica);
  }

  private boolean needsRepair(Replica replica) {
    ReplicaDefinition held = replica.committed();
    LogFollower follower = link.follower();
    return replica.problem() != null
        || !isSettled(held)
        || schedule.isDue(replica)
        || (follower != null && held.isFollowed() && !follower.keeps(replica));
  }

  /** Whether it is sound, and kept as the source's configuration now says. */
  private boolean isSettled(ReplicaDefinition held) {
    return held.sound() && (link.follower() == null) == (held.upkeep() == Upkeep.COMPARED);
  }

  /** Whether the feed keeps all that is wanted of it. */
  private boolean isKept(Replica replica) {
    LogFollower follower = link.follower();
    return follower != null
        && follower.keeps(replica)
        && NamedColumn.names(replica.committed().columns())
            .containsAll(required.columns(replica.name()));
  }

  private void dropUnwanted(Cancellation stop) {
    LogFollower follower = link.follower();
    for (Replica replica : all()) {
      if (forgetIfUnwanted(replica)) {
        try {
          if (follower != null) {
            follower.unfollow(replica, stop);
          }
          store.write(stop, replica::drop);
        } catch (RuntimeException e) {
          replicas.putIfAbsent(replica.name(), replica);
          throw e;
        }
      }
    }
  }

  private synchronized boolean forgetIfUnwanted(Replica replica) {
    return !required.has(replica.name()) && replicas.remove(replica.name(), replica);
  }

  private void release(Cancellation stop) {
    LogFollower follower = link.follower();
    if (follower != null && all().stream().noneMatch(Replica::isFollowed)) {
      follower.releaseIfUnused(stop);
    } else {
      link.removeLeftovers(stop);
    }
  }
}
