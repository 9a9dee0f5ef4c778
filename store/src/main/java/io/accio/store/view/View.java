package io.accio.store.view;

import static java.util.Objects.requireNonNull;

import io.accio.algebra.Leaf;
import io.accio.config.AccioException;
import io.accio.core.match.StoredView;
import io.accio.parse.Statement;
import io.accio.store.BackgroundTask;
import io.accio.store.Epoch;
import io.accio.store.Health;
import io.accio.store.InvalidationCounter;
import io.accio.store.NamedColumn;
import io.accio.store.NamedRelation;
import io.accio.store.SchemaObject;
import io.accio.store.Store;
import io.accio.store.StoreThreads;
import io.accio.store.StoredRelation;
import io.accio.store.delta.DeltaTables;
import io.accio.store.replica.Replica;
import io.accio.store.view.ViewCompiler.Compiled;
import io.accio.target.LocalTable;
import io.accio.target.TableReference;
import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A materialized view. In every epoch it either follows its inputs or falls behind. One that is
 * behind keeps its rows but may not be read, until it has been computed again: which logs only the
 * differences.
 */
public final class View implements NamedRelation {
  /** Its size only guides plans, so it is not counted again for so few changes. */
  private static final int UNCOUNTED = 100;

  /**
   * The view as it stood at one moment, for a query to read in the place of its tables.
   *
   * @param unchanged whether it has kept up with its inputs since
   */
  public record Candidate(StoredView stored, BooleanSupplier unchanged) {
    public boolean stillHolds() {
      return unchanged.getAsBoolean();
    }
  }

  private final Store store;
  private final InvalidationCounter invalidations = new InvalidationCounter();
  private final long id;
  private final ViewLog log;
  private final ViewClock clock;
  private final ViewTime time;
  private final BackgroundTask repair;
  private final ViewHealth health;

  /** As the writer sees it. Readers go by {@link #stale}, which is cleared only after a commit. */
  private volatile ViewDefinition definition;

  private volatile List<StoredRelation> inputs;
  private volatile @Nullable ViewMaintenance maintenance;
  private final AtomicLong compilationRequests = new AtomicLong();
  private volatile long requestsMet;
  private volatile boolean stale;
  private volatile boolean mayRetry;
  private volatile boolean dropped;
  private volatile long rows;
  private long changesSinceCount;

  View(
      Store store,
      long id,
      ViewDefinition definition,
      List<StoredRelation> inputs,
      ViewTime time,
      BiConsumer<View, Cancellation> rebuild) {
    this.time = time;
    this.clock = new ViewClock(id);
    this.store = store;
    this.id = id;
    this.definition = definition;
    this.inputs = inputs;
    this.stale = definition.behind();
    this.log = new ViewLog(id, definition.logStart(), store.epoch());
    this.repair = store.threads().newTask(stop -> rebuild.accept(this, stop));
    this.health = new ViewHealth(store, this, clock);
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public String name() {
    return definition.name();
  }

  @Override
  public List<NamedColumn> columns() {
    return definition.shape().columns();
  }

  @Override
  public Statement.Kind kind() {
    return Statement.Kind.MATERIALIZED_VIEW;
  }

  @Override
  public void rename(Epoch epoch, Map<String, String> renames) {
    define(
        epoch,
        definition.withNames(
            renames.getOrDefault(name(), name()),
            TableReference.renamed(definition.references(), renames)));
  }

  @Override
  public boolean reads(SchemaObject other) {
    return definition.shape().relations().contains(other.id())
        || definition.references().stream().anyMatch(each -> each.isTo(other.name()));
  }

  void refer(Epoch epoch, List<TableReference> references) {
    define(epoch, definition.withNames(name(), references));
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public boolean isSound() {
    return !definition.behind();
  }

  @Override
  public DeltaTables tables(List<String> names) {
    DeltaTables own = requireNonNull(maintenance).tables();
    List<String> all = NamedColumn.names(columns());
    List<String> stored = names.stream().map(name -> own.columns().get(all.indexOf(name))).toList();
    return new DeltaTables(own.rows(), own.changes(), stored);
  }

  @Override
  public LocalTable asTable() {
    return NamedRelation.table(List.of(name()), columns(), qualifiedTable(), storedColumns(), rows);
  }

  @Override
  public Health health() {
    return health.get();
  }

  /** Like {@link #awaitCurrent}, and until its rows are those of the present time. */
  public void awaitPresent(Cancellation stop) {
    Instant asked = time.now();
    // A view may fail only for the time that it has, and may learn only by waiting that it has one.
    time.advance(this, asked, stop);
    do {
      awaitCurrent(stop);
    } while (time.advance(this, asked, stop));
  }

  /** Waits while it is catching up, and throws if it cannot be kept right. */
  public void awaitCurrent(Cancellation stop) {
    health.awaitCurrent(stop);
  }

  /** Waits until its {@link #columns} are settled, as an upgrade may change their types. */
  public void awaitColumns(Cancellation stop) {
    if (definition.shape().isOutdated()) {
      awaitCurrent(stop);
    }
  }

  /** Empty unless it agrees with its inputs, however old those are. */
  public Optional<Candidate> asCandidate() {
    return invalidations
        .watch()
        .flatMap(
            unchanged ->
                maintenance()
                    .filter(compiled -> !stale && !dropped && !clock.isRead())
                    .map(
                        compiled ->
                            new Candidate(new StoredView(compiled.query(), asTable()), unchanged)));
  }

  /** An epoch since which its rows have not changed. */
  public long unchangedSince() {
    return log.end();
  }

  public boolean isDropped() {
    return dropped;
  }

  @Override
  public void drop(Epoch epoch) {
    invalidations.note(epoch);
    ViewMaintenance.drop(epoch, table());
    log.drop(epoch);
    clock.drop(epoch);
    epoch.metadata().forget(id);
    dropped = true;
    epoch.onRollback(() -> dropped = false);
    epoch.afterCommit(repair::end);
  }

  public String sql() {
    return definition().sql();
  }

  ViewDefinition definition() {
    return definition;
  }

  ViewLog log() {
    return log;
  }

  BackgroundTask repair() {
    return repair;
  }

  List<StoredRelation> inputs() {
    return inputs;
  }

  /** Empty until it has been compiled in this run. */
  Optional<ViewMaintenance> maintenance() {
    return Optional.ofNullable(maintenance);
  }

  boolean isCompiled() {
    return maintenance != null && !definition.shape().isOutdated() && !awaitsCompilation();
  }

  /** Until it has been compiled again, it follows no change: its names may mean other tables. */
  void requestCompilation() {
    compilationRequests.incrementAndGet();
  }

  long compilationRequests() {
    return compilationRequests.get();
  }

  private boolean awaitsCompilation() {
    return requestsMet < compilationRequests.get();
  }

  boolean fits() {
    return maintenance().filter(ViewMaintenance::fits).isPresent();
  }

  boolean isStale() {
    return stale;
  }

  /** The replicas under it, also by way of other views. */
  Set<Replica> replicas() {
    Set<Replica> replicas = new LinkedHashSet<>();
    for (StoredRelation input : inputs) {
      if (input instanceof Replica replica) {
        replicas.add(replica);
      } else if (input instanceof View view) {
        replicas.addAll(view.replicas());
      }
    }
    return replicas;
  }

  /** Whether it, or a view beneath it, may be right for no time in a range. */
  boolean isOutside(Instant earliest, Instant now) {
    return clock.isOutside(earliest, now)
        || inputs.stream()
            .anyMatch(input -> input instanceof View below && below.isOutside(earliest, now));
  }

  /** Whether its subscribers should have it brought to the present. */
  boolean isDue() {
    return time.isDue(this);
  }

  /** Takes it to the present in this epoch, if the time can change its rows. */
  void moveClock(Epoch epoch, Instant now) {
    ViewMaintenance current = maintenance;
    if (!dropped && current != null && clock.isOutside(now, now) && clock.move(epoch, now)) {
      epoch.onRollback(() -> maintenance = current);
      maintenance = current.retimed(epoch, table());
    }
  }

  String qualifiedTable() {
    return Store.NAME + "." + table();
  }

  List<String> storedColumns() {
    return Leaf.Named.numbered(columns().size());
  }

  /** Says whether a scheduled refresh may have been missed while Accio was not running. */
  void setOverdue(boolean overdue) {
    health.setOverdue(overdue);
  }

  void setError(@Nullable AccioException next) {
    health.setError(next);
  }

  void reopen(Epoch epoch) {
    log.reopen(epoch);
    clock.reopen(epoch);
    rows = count(epoch);
  }

  void create(Epoch epoch, Compiled compiled, ViewCompiler compiler) {
    ViewMaintenance first = attach(epoch, compiled, compiler);
    rows = first.create(epoch);
    log.create(epoch, first.tables());
    define(epoch, definition);
    epoch.touch(this, 0);
  }

  /** Takes up a new compilation of its query, which was begun after so many requests. */
  void reattach(Epoch epoch, Compiled compiled, ViewCompiler compiler, long requests) {
    if (dropped) {
      return;
    }
    ViewMaintenance next = attach(epoch, compiled, compiler);
    inputs = compiler.inputs(compiled.shape());
    if (!definition.shape().isHeldLike(compiled.shape())) {
      // Values of two types have no differences to log, so its subscribers must start again.
      next.clear();
      define(epoch, definition.withLogStart(log.restart(epoch, next.tables())));
      epoch.touch(this, 0);
      epoch.afterCommit(() -> rows = 0);
    }
    if (!compiled.shape().equals(definition.shape())) {
      // Its state may be laid out differently, and the views over it may need compiling too.
      ViewDefinition before = definition;
      define(
          epoch,
          before.withShape(compiled.shape()).withQuery(compiled.sql(), compiled.textColumns()));
      if (before.shape().isOfFirstRelease()) {
        epoch.afterCommit(() -> ViewUpgrade.log(before, this));
      }
      fallBehind(epoch);
    }
    epoch.afterCommit(() -> requestsMet = requests);
    epoch.afterCommit(() -> setError(stale ? health.error() : null));
  }

  /** Has the next epoch compute it again, and throws what keeps that from working. */
  void retry(Cancellation stop) {
    mayRetry = true;
    store.write(stop, epoch -> {});
    AccioException failure = health.error();
    if (failure != null) {
      throw failure;
    }
  }

  /** Brings it up to date with its inputs, which have been. */
  void follow(Epoch epoch) {
    if (dropped
        || (!mayRetry && !epoch.touches(clock) && inputs.stream().noneMatch(epoch::touches))) {
      return;
    }
    ViewMaintenance current = maintenance;
    // One that has failed is tried again at its own pace, or it would slow every epoch.
    if (current == null
        || awaitsCompilation()
        || (health.error() != null && !mayRetry)
        || !current.fits()
        || !inputs.stream().allMatch(StoredRelation::isSound)) {
      mayRetry = false;
      fallBehind(epoch);
      epoch.afterCommit(repair::soon);
      return;
    }
    boolean whole = stale || epoch.unsettles(clock) || inputs.stream().anyMatch(epoch::unsettles);
    try {
      update(epoch, current, whole);
    } catch (Epoch.Redo e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      epoch.checkCancelled();
      // One that has failed for good must not keep asking to run alone.
      if (health.error() == null && epoch.retries(e)) {
        throw e;
      }
      // A delta can fail where the query does not, by pairing a new row with a deleted one.
      setError(whole ? StoreThreads.explain(e) : null);
      stale = true;
      mayRetry = !whole;
      epoch.onRollback(() -> repair.after(Duration.ofSeconds(1)));
      throw new Epoch.Redo();
    }
  }

  void trimLog(Epoch epoch) {
    if (!dropped) {
      define(epoch, definition.withLogStart(log.trim(epoch)));
    }
  }

  private void update(Epoch epoch, ViewMaintenance current, boolean whole) {
    long changed = current.update(epoch, whole);
    if (changed > 0) {
      log.append(epoch, current.tables());
      epoch.touch(this, changed);
      changesSinceCount += changed;
      if (changesSinceCount > rows / 8 + UNCOUNTED) {
        changesSinceCount = 0;
        rows = count(epoch);
      }
    }
    if (definition.behind()) {
      define(epoch, definition.withBehind(false));
      epoch.touch(this, 0);
    }
    epoch.afterCommit(
        () -> {
          setError(null);
          stale = false;
          mayRetry = false;
        });
  }

  private void fallBehind(Epoch epoch) {
    invalidations.note(epoch);
    stale = true;
    epoch.onRollback(repair::soon);
    if (!definition.behind()) {
      define(epoch, definition.withBehind(true));
      epoch.touch(this, 0);
    }
  }

  private ViewMaintenance attach(Epoch epoch, Compiled compiled, ViewCompiler compiler) {
    invalidations.note(epoch);
    clock.attach(epoch, compiled.query().clock(), time.now());
    ViewMaintenance previous = maintenance;
    ViewMaintenance next =
        new ViewMaintenance(epoch, table(), compiled.query(), clock, compiler::relation);
    maintenance = next;
    epoch.onRollback(() -> maintenance = previous);
    return next;
  }

  private void define(Epoch epoch, ViewDefinition next) {
    ViewDefinition previous = definition;
    epoch.onRollback(() -> definition = previous);
    definition = next;
    epoch.metadata().define(id, next);
  }

  private long count(Epoch epoch) {
    return epoch.sql().number("SELECT count(*) FROM %s", table());
  }

  private String table() {
    return "view_" + id;
  }
}
