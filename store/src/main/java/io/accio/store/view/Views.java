package io.accio.store.view;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toSet;

import com.google.common.annotations.VisibleForTesting;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.parse.Name;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.source.Sources;
import io.accio.store.Epoch;
import io.accio.store.NamedColumn;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.Store;
import io.accio.store.StoreThreads;
import io.accio.store.StoredRelation;
import io.accio.store.replica.Replica;
import io.accio.store.replica.ReplicaStatus;
import io.accio.store.replica.Replicas;
import io.accio.store.replica.TableName;
import io.accio.store.replica.ViewRequirement;
import io.accio.store.view.ViewCompiler.Compiled;
import io.accio.store.view.ViewDefinition.Read;
import io.accio.target.TableReference;
import io.accio.transfer.Cancellation;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Every view of a store. Its owner creates and drops them one statement at a time. */
public final class Views {
  /** How often a view is compiled while its tables keep changing under it. */
  private static final int ATTEMPTS = 3;

  /** How long following waits at the start for views to be compiled, which else fall behind. */
  private static final long START_WAIT = SECONDS.toNanos(10);

  private final Store store;
  private final Namespace namespace;
  private final Replicas replicas;
  private final ViewCompiler compiler;
  private final ViewTime time;

  /** In the order of their creation, so each after those that it reads. */
  private final List<View> views = new CopyOnWriteArrayList<>();

  private final Map<View, RefreshSchedule> schedules = new ConcurrentHashMap<>();

  /** What the view that is being created reads. */
  private volatile List<ViewRequirement> coming = List.of();

  public Views(Store store, Sources sources, Namespace namespace, Replicas replicas) {
    this.store = store;
    this.namespace = namespace;
    this.replicas = replicas;
    this.compiler = new ViewCompiler(sources, namespace, replicas);
    this.time = new ViewTime(store, views);
    store.setDependents(epoch -> views.forEach(view -> view.updater().follow(epoch)));
  }

  /** Finds those that the store holds, after its replicas and local tables have been. */
  public void reopen(Epoch epoch) {
    Supplier<Map<TableName, List<NamedColumn>>> tables =
        Suppliers.memoize(() -> Replicas.storedColumns(epoch));
    epoch
        .metadata()
        .definitions(ViewDefinition.class)
        .forEach(
            (id, stored) -> {
              ViewDefinition definition = stored;
              if (stored.shape().isOfFirstRelease() && stored.textColumns().isEmpty()) {
                definition = ViewUpgrade.withTextColumns(stored, tables.get(), namespace);
                epoch.metadata().defineAtOnce(id, definition);
              }
              View view =
                  view(
                      id,
                      definition.shape().isOutdated() ? definition.withBehind(true) : definition);
              view.updater().reopen(epoch);
              view.setOverdue(definition.refreshMillis() > 0);
              views.add(view);
              namespace.add(view);
            });
    updateWants();
  }

  /** Resumes keeping them current, in the background. */
  public void start() {
    long start = System.nanoTime();
    List<View> found = List.copyOf(views);
    found.forEach(view -> view.updater().repair().soon());
    StoreThreads threads = store.threads();
    threads
        .newTask(
            stop -> {
              threads.await(
                  stop,
                  () ->
                      System.nanoTime() - start > START_WAIT
                          || found.stream()
                              .noneMatch(view -> view.updater().repair().isImminent()));
              replicas.start();
              found.forEach(this::schedule);
            })
        .soon();
  }

  /**
   * Returns once the view holds all that its sources had committed when this was called.
   *
   * @return what the user should know of it
   */
  public List<String> create(
      String name,
      Statement.CreateView statement,
      Settings settings,
      List<TableReference> references,
      Rights creator,
      Cancellation stop) {
    String interval = statement.refreshInterval();
    long refreshMillis = interval == null ? 0 : RefreshSchedule.millis(interval);
    List<String> names = statement.columns().stream().map(Name::text).toList();
    List<Read> tried = new ArrayList<>();
    try {
      for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
        Compiled compiled =
            stop.interruptibly(
                () ->
                    compiler.compile(
                        statement.query(),
                        statement.querySql(),
                        settings.remembered(),
                        references,
                        names));
        ViewDefinition definition =
            new ViewDefinition(
                name,
                statement.querySql(),
                settings.remembered(),
                references,
                List.of(),
                refreshMillis,
                compiled.shape(),
                false,
                0);
        new ViewRights(namespace).requireCreatable(creator, compiled.shape());
        coming = needs(definition, true);
        tried.addAll(compiled.shape().reads());
        updateWants();
        if (fill(definition, compiled, creator, stop)) {
          tried.clear();
          return notices(definition);
        }
      }
      throw changing();
    } finally {
      coming = List.of();
      release(tried);
    }
  }

  /** Returns once the view holds all that its sources had committed when this was called. */
  public void refresh(View view, Cancellation stop) {
    replicas.refresh(view.replicas(), false, stop);
    time.advance(view, time.now(), stop);
    mendWithInputs(view, stop);
    view.awaitPresent(stop);
  }

  /**
   * Drops, renames and replaces views and local tables, all in one epoch. What reads a renamed one
   * goes on reading it.
   *
   * @param rest what else that epoch is to do
   */
  public void change(SchemaChanges changes, Consumer<Epoch> rest, Cancellation stop) {
    Set<SchemaObject> doomed = changes.doomed().stream().filter(namespace::holds).collect(toSet());
    List<View> gone = views.stream().filter(doomed::contains).toList();
    Map<String, String> renames = changes.renames();
    Map<String, SchemaObject> renamed =
        Maps.uniqueIndex(changes.names().keySet(), SchemaObject::name);
    List<SchemaObject> affected =
        namespace.allWithDrafts().stream()
            .filter(each -> !doomed.contains(each) && !changes.replacements().containsKey(each))
            .filter(
                each ->
                    renamed.containsValue(each) || renamed.values().stream().anyMatch(each::reads))
            .toList();
    affected.forEach(each -> storeReferences(each, renamed.values(), stop));
    store.write(
        stop,
        epoch -> {
          doomed.forEach(relation -> relation.drop(epoch));
          rest.accept(epoch);
          affected.forEach(each -> each.rename(epoch, renames));
          changes.replacements().forEach((view, model) -> view.replace(epoch, model, renames));
          namespace.follow(epoch, renamed, doomed);
          epoch.afterCommit(() -> views.removeAll(gone));
          doomed.forEach(relation -> store.noteDropped(epoch, relation.id()));
        });
    gone.stream()
        .flatMap(view -> Stream.ofNullable(schedules.remove(view)))
        .forEach(schedule -> schedule.task().end());
    if (!gone.isEmpty()) {
      release(gone.stream().flatMap(view -> view.definition().shape().reads().stream()).toList());
    }
  }

  @VisibleForTesting
  public void setClock(InstantSource source) {
    time.setSource(source);
  }

  /** Compiles anew, as a restart would, those over sources that have been replaced by others. */
  public void recompile(Sources before) {
    List<String> changed = before.differences(compiler.sources());
    for (View view : views) {
      for (Replica replica : view.replicas()) {
        String source = replica.name().source();
        if (changed.contains(source)) {
          if (!before.reachSameData(source, compiler.sources())) {
            view.updater().requestCompilation();
          }
          view.updater().repair().soon();
        }
      }
    }
  }

  public void trimLogs(Cancellation stop) {
    views.stream()
        .filter(view -> view.log().isLong())
        .forEach(view -> store.write(stop, view::trimLog));
  }

  /** A view of the first release has none, and needs them before what it reads is renamed. */
  private void storeReferences(
      SchemaObject reader, Collection<SchemaObject> renamed, Cancellation stop) {
    if (reader instanceof View view
        && view.definition().references().isEmpty()
        && renamed.stream().anyMatch(view::reads)) {
      if (view.definition().shape().isOfFirstRelease()) {
        compileIfNeeded(view, stop);
      }
      List<TableReference> references =
          stop.interruptibly(() -> compiler.references(view.definition()));
      store.write(stop, epoch -> view.refer(epoch, references));
    }
  }

  /** Tells whether the tables were still as the view was compiled for. */
  private boolean fill(
      ViewDefinition definition, Compiled compiled, Rights creator, Cancellation stop) {
    long id = store.newId();
    View draft = view(id, definition);
    for (StoredRelation input : draft.inputs()) {
      if (input instanceof View view) {
        compileIfNeeded(view, stop);
        view.awaitCurrent(stop);
      }
    }
    readmit(draft, stop);
    replicas.refresh(ownReplicas(draft), true, stop);
    store.write(
        stop,
        epoch -> {
          if (compiled.query().inputs().stream()
              .allMatch(input -> ViewMaintenance.isReady(input, compiler.relation(input)))) {
            View view = view(id, definition.withLogStart(epoch.number()));
            view.updater().create(epoch, compiled, compiler);
            store.noteCreated(epoch, id, creator);
            epoch.afterCommit(() -> views.add(view));
            epoch.afterCommit(() -> namespace.add(view));
            epoch.afterCommit(() -> schedule(view));
          }
        });
    return namespace.stored(definition.name()).isPresent();
  }

  private View view(long id, ViewDefinition definition) {
    return new View(
        store, id, definition, compiler.inputs(definition.shape()), time, this::rebuild);
  }

  private void schedule(View view) {
    if (view.definition().refreshMillis() > 0 && !view.isDropped()) {
      RefreshSchedule schedule = new RefreshSchedule(view, replicas, store.threads());
      schedules.put(view, schedule);
      schedule.task().soon();
    }
  }

  private void mendWithInputs(View view, Cancellation stop) {
    for (StoredRelation input : view.inputs()) {
      if (input instanceof View below) {
        mendWithInputs(below, stop);
      }
    }
    rebuild(view, stop);
  }

  /** Does whatever a view needs to be current again, but for what its inputs do themselves. */
  private void rebuild(View view, Cancellation stop) {
    try {
      compileIfNeeded(view, stop);
      if (!view.updater().isStale() || !view.inputs().stream().allMatch(StoredRelation::isSound)) {
        return;
      }
      if (!view.updater().fits()) {
        readmit(view, stop);
        replicas.refresh(ownReplicas(view), false, stop);
      }
      if (!view.updater().fits()) {
        // This throws the reason if the refresh has had to leave a column out.
        readmit(view, stop);
        throw changing();
      }
      view.updater().retry(stop);
    } catch (RuntimeException e) {
      stop.check();
      view.setError(StoreThreads.explain(e));
      throw e;
    }
  }

  private void compileIfNeeded(View view, Cancellation stop) {
    if (view.updater().fits() && view.updater().isCompiled()) {
      return;
    }
    for (StoredRelation input : view.inputs()) {
      if (input instanceof View below && !below.updater().isCompiled()) {
        compileIfNeeded(below, stop);
      }
    }
    long request = view.updater().compilationRequests();
    Compiled compiled = stop.interruptibly(() -> compiler.recompile(view.definition()));
    List<Read> before = view.definition().shape().reads();
    store.write(stop, epoch -> view.updater().reattach(epoch, compiled, compiler, request));
    if (before.equals(compiled.shape().reads())) {
      updateWants();
    } else {
      release(before);
    }
  }

  private void readmit(View view, Cancellation stop) {
    view.definition()
        .shape()
        .reads()
        .forEach(read -> replicas.readmit(read.table(), read.columns(), stop));
  }

  private static AccioException changing() {
    return new AccioException(
            ErrorCode.STALE_PLAN, "The view's tables kept changing while it was compiled.")
        .withHint("Try again.");
  }

  private static List<Replica> ownReplicas(View view) {
    return view.inputs().stream()
        .filter(Replica.class::isInstance)
        .map(Replica.class::cast)
        .toList();
  }

  /** Lets go of what only these reads needed, even if the statement has been cancelled. */
  private void release(List<Read> reads) {
    updateWants();
    Set<String> sources = reads.stream().map(read -> read.table().source()).collect(toSet());
    store.threads().runUnlessStopped(stop -> replicas.tidy(sources, stop));
  }

  private synchronized void updateWants() {
    List<ViewRequirement> needs = new ArrayList<>(coming);
    views.forEach(view -> needs.addAll(needs(view.definition(), false)));
    replicas.want(needs);
  }

  private static List<ViewRequirement> needs(ViewDefinition view, boolean tentative) {
    return view.shape().reads().stream()
        .map(
            read ->
                new ViewRequirement(
                    read.table(), read.columns(), view.refreshMillis() > 0, tentative))
        .toList();
  }

  private List<String> notices(ViewDefinition view) {
    return view.shape().reads().stream()
        .map(read -> replicas.get(read.table()))
        .flatMap(replica -> ReplicaStatus.unfollowable(replica).stream())
        .distinct()
        .toList();
  }
}
