package io.accio.store.view;

import io.accio.algebra.Leaf;
import io.accio.config.AccioException;
import io.accio.core.match.StoredView;
import io.accio.parse.Statement;
import io.accio.store.BackgroundTask;
import io.accio.store.Epoch;
import io.accio.store.Health;
import io.accio.store.NamedColumn;
import io.accio.store.NamedRelation;
import io.accio.store.SchemaObject;
import io.accio.store.Store;
import io.accio.store.StoredRelation;
import io.accio.store.delta.DeltaTables;
import io.accio.store.replica.Replica;
import io.accio.target.LocalTable;
import io.accio.target.TableReference;
import io.accio.transfer.Cancellation;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A materialized view, as queries and subscribers see it. Its {@link ViewUpdater} writes its rows.
 */
public final class View implements NamedRelation {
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

  private final long id;
  private final ViewLog log;
  private final ViewClock clock;
  private final ViewTime time;
  private final ViewUpdater updater;
  private final ViewHealth health;

  /** As the writer sees it, and so before the epoch has committed. */
  private volatile ViewDefinition definition;

  private volatile boolean dropped;

  View(
      Store store,
      long id,
      ViewDefinition definition,
      List<StoredRelation> inputs,
      ViewTime time,
      BiConsumer<View, Cancellation> rebuild) {
    this.time = time;
    this.clock = new ViewClock(id);
    this.id = id;
    this.definition = definition;
    this.log = new ViewLog(id, definition.logStart(), store.epoch());
    BackgroundTask repair = store.threads().newTask(stop -> rebuild.accept(this, stop));
    this.updater = new ViewUpdater(store, this, inputs, clock, time, repair);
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
    return updater.rows();
  }

  @Override
  public boolean isSound() {
    return !definition.behind();
  }

  @Override
  public DeltaTables tables(List<String> names) {
    DeltaTables own = updater.maintenance().orElseThrow().tables();
    List<String> all = NamedColumn.names(columns());
    List<String> stored = names.stream().map(name -> own.columns().get(all.indexOf(name))).toList();
    return new DeltaTables(own.rows(), own.changes(), stored);
  }

  @Override
  public LocalTable asTable() {
    return NamedRelation.table(
        List.of(name()), columns(), qualifiedTable(), storedColumns(), rows());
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
    return updater.asCandidate();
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
    updater.drop(epoch);
    epoch.metadata().forget(id);
    dropped = true;
    epoch.onRollback(() -> dropped = false);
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

  ViewUpdater updater() {
    return updater;
  }

  List<StoredRelation> inputs() {
    return updater.inputs();
  }

  /** The replicas under it, also by way of other views. */
  Set<Replica> replicas() {
    Set<Replica> replicas = new LinkedHashSet<>();
    for (StoredRelation input : inputs()) {
      if (input instanceof Replica replica) {
        replicas.add(replica);
      } else if (input instanceof View view) {
        replicas.addAll(view.replicas());
      }
    }
    return replicas;
  }

  /** Whether it reads such a relation, also by way of other views. */
  public boolean isComputedFrom(Predicate<StoredRelation> test) {
    return inputs().stream()
        .anyMatch(
            input ->
                test.test(input) || (input instanceof View below && below.isComputedFrom(test)));
  }

  /** Whether it, or a view beneath it, may be right for no time in a range. */
  boolean isOutside(Instant earliest, Instant now) {
    return clock.isOutside(earliest, now)
        || inputs().stream()
            .anyMatch(input -> input instanceof View below && below.isOutside(earliest, now));
  }

  /** Whether its subscribers should have it brought to the present. */
  boolean isDue() {
    return time.isDue(this);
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

  /** Its own, not that of its inputs. */
  @Nullable AccioException error() {
    return health.error();
  }

  void setError(@Nullable AccioException next) {
    health.setError(next);
  }

  void trimLog(Epoch epoch) {
    if (!dropped) {
      define(epoch, definition.withLogStart(log.trim(epoch)));
    }
  }

  void define(Epoch epoch, ViewDefinition next) {
    ViewDefinition previous = definition;
    epoch.onRollback(() -> definition = previous);
    definition = next;
    epoch.metadata().define(id, next);
  }

  String table() {
    return "view_" + id;
  }
}
