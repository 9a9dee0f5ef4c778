package io.accio.store.catalog;

import com.google.common.annotations.VisibleForTesting;
import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.EventLog;
import io.accio.executor.FetchStatistics;
import io.accio.executor.ResultStream;
import io.accio.parse.Name;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.source.Sources;
import io.accio.store.BackgroundTask;
import io.accio.store.Epoch;
import io.accio.store.NamedColumn;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.StagedRows;
import io.accio.store.Store;
import io.accio.store.replica.DeclaredReplicas;
import io.accio.store.replica.Replica;
import io.accio.store.replica.Replicas;
import io.accio.store.replica.TableName;
import io.accio.store.table.TableTransaction;
import io.accio.store.table.UserTable;
import io.accio.store.view.PlainView;
import io.accio.store.view.SchemaChanges;
import io.accio.store.view.View;
import io.accio.store.view.ViewRights;
import io.accio.store.view.Views;
import io.accio.target.TableReference;
import io.accio.transfer.CancellableLock;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.TableReader;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An open store with all that it holds, and the statements that change what that is. */
public final class StoreCatalog implements AutoCloseable {
  private static final Duration HOUSEKEEPING_INTERVAL = Duration.ofSeconds(2);
  private static final Duration DISCARD_WAIT = Duration.ofSeconds(1);

  private final Store store;
  private final Namespace namespace = new Namespace();
  private final Replicas replicas;
  private final DeclaredReplicas declarations;
  private final Views views;
  private final BackgroundTask housekeeping;
  private final CancellableLock defining = new CancellableLock();
  private final Semaphore writingTables = new Semaphore(1, true);

  /** The names of the drafts whose transactions have ended without them, as in a crash. */
  private final Set<String> abandoned = ConcurrentHashMap.newKeySet();

  /** Takes over the store, and resumes keeping its views current. */
  public StoreCatalog(Store store, Sources sources, TableReader reader) {
    this.store = store;
    this.replicas = new Replicas(store, sources, reader);
    this.declarations = new DeclaredReplicas(store, sources, replicas);
    this.views = new Views(store, sources, namespace, replicas);
    this.housekeeping = store.threads().newTask(this::keepHouse);
    try {
      store.load(
          epoch -> {
            replicas.reopen(epoch);
            declarations.reopen(epoch);
            UserTable.reopen(epoch, namespace);
            PlainView.reopen(epoch, namespace);
            views.reopen(epoch);
          });
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    namespace.drafts().forEach(draft -> abandoned.add(draft.name()));
    views.start();
    housekeeping.after(HOUSEKEEPING_INTERVAL);
  }

  public Store store() {
    return store;
  }

  public Namespace namespace() {
    return namespace;
  }

  public Replicas replicas() {
    return replicas;
  }

  /** Gives the materialized views another time than the system's. */
  @VisibleForTesting
  public void setClock(InstantSource source) {
    views.setClock(source);
  }

  public List<View> views() {
    return namespace.all().stream().filter(View.class::isInstance).map(View.class::cast).toList();
  }

  /** The materialized views that a user may read. For a superuser, that is all of them. */
  public List<View> viewsReadBy(Rights user) {
    ViewRights rights = new ViewRights(namespace);
    return user.isSuperuser()
        ? views()
        : views().stream().filter(view -> rights.mayRead(user, view)).toList();
  }

  public TableTransaction transaction() {
    return new TableTransaction(store, writingTables);
  }

  /** Gives what the user should know of the view. */
  public List<String> create(
      Name name,
      Statement.CreateView statement,
      Settings settings,
      List<TableReference> references,
      Rights user,
      Cancellation cancellation) {
    List<String> notices = new ArrayList<>();
    create(
        name,
        statement.ifNotExists(),
        cancellation,
        stop ->
            notices.addAll(views.create(name.text(), statement, settings, references, user, stop)));
    return notices;
  }

  public void create(
      Name name,
      Statement.CreatePlainView statement,
      List<NamedColumn> columns,
      List<TableReference> references,
      Settings settings,
      Rights user,
      Cancellation cancellation) {
    create(
        name,
        false,
        cancellation,
        stop ->
            PlainView.create(
                store,
                namespace,
                name.text(),
                statement.querySql(),
                columns,
                references,
                settings,
                user,
                stop));
  }

  public void create(
      Name name,
      UserTable table,
      Statement.CreateTable statement,
      Rights user,
      Cancellation cancellation) {
    create(
        name, statement.ifNotExists(), cancellation, stop -> write(name, table, null, user, stop));
  }

  /** The table comes with all the answer's rows or not at all. Gives their number. */
  public long create(
      Name name,
      UserTable table,
      Statement.CreateTableAs statement,
      ResultStream answer,
      Rights user,
      Cancellation cancellation) {
    return store
        .threads()
        .get(
            cancellation,
            stop -> {
              try (StagedRows rows = TableTransaction.stage(store, answer, stop)) {
                defining.take(
                    stop,
                    () -> {
                      if (namespace.isFree(name, statement.ifNotExists())) {
                        store.raiseFormat();
                        write(name, table, rows, user, stop);
                      }
                    });
                return table.rows();
              }
            });
  }

  /** Gives what the user should know of the replica. */
  public List<String> create(
      Statement.CreateReplica statement,
      Settings settings,
      Rights user,
      Cancellation cancellation) {
    List<String> notices = new ArrayList<>();
    define(
        cancellation, stop -> notices.addAll(declarations.create(statement, settings, user, stop)));
    return notices;
  }

  /** Gives what the user should know of the replica. */
  public List<String> refresh(
      Statement.RefreshReplica statement,
      Settings settings,
      Rights user,
      Cancellation cancellation) {
    List<String> notices = new ArrayList<>();
    define(
        cancellation,
        stop -> notices.addAll(declarations.refresh(statement, settings, user, stop)));
    return notices;
  }

  public void drop(Statement.DropReplica statement, Rights user, Cancellation cancellation) {
    define(cancellation, stop -> store.withReserve(() -> declarations.drop(statement, user, stop)));
  }

  /** Takes the replicas and views over to other sources, which the given step adopts. */
  public void reload(Sources before, Sources next, Runnable adopt) {
    Runnable adoptForViews =
        () -> {
          adopt.run();
          views.recompile(before);
        };
    store.threads().run(new Cancellation(), stop -> replicas.relink(next, adoptForViews));
  }

  /** The snapshots that replicas are being filled from. */
  public List<FetchStatistics> loading() {
    List<FetchStatistics> all = new ArrayList<>();
    for (Replica replica : replicas.all()) {
      TableName name = replica.name();
      replica
          .loading()
          .map(
              rows ->
                  new FetchStatistics(
                      name.name(),
                      name.source(),
                      rows.rows(),
                      rows.bytes(),
                      Duration.ZERO,
                      Duration.ZERO,
                      1,
                      1,
                      List.of()))
          .ifPresent(all::add);
    }
    return all;
  }

  public void refresh(View view, Cancellation cancellation) {
    store.threads().run(cancellation, stop -> views.refresh(view, stop));
  }

  /**
   * Commits a transaction that has created, renamed or dropped something.
   *
   * @param rest adds its other changes to the same epoch
   */
  public void commit(
      SchemaChanges changes, Consumer<Epoch> rest, Rights user, Cancellation cancellation) {
    define(
        cancellation,
        stop -> {
          changes.requireApplicable(namespace, user);
          if (!changes.names().isEmpty()) {
            store.raiseFormat();
          }
          apply(changes, rest, stop);
        });
  }

  /**
   * Drops the drafts that belong to no transaction, so that they keep nothing from being dropped.
   */
  public void dropAbandoned(Cancellation cancellation) {
    List<String> names = List.copyOf(abandoned);
    if (!names.isEmpty()) {
      define(
          cancellation,
          stop -> {
            List<SchemaObject> drafts =
                names.stream().flatMap(name -> namespace.stored(name).stream()).toList();
            apply(
                SchemaChanges.NONE.dropping(drafts, true, namespace, Rights.ALL),
                epoch -> {},
                stop);
            names.forEach(abandoned::remove);
          });
    }
  }

  /**
   * Drops a draft, if there is one of this name. If that fails, or another session's definition is
   * loading rows, it is left for later: nobody could cancel a rollback that waited.
   */
  public void discard(String draft) {
    if (namespace.stored(draft).isPresent()) {
      Duration wait = abandoned.isEmpty() ? DISCARD_WAIT : Duration.ZERO;
      abandoned.add(draft);
      try {
        defining.takeWithin(wait, () -> store.threads().runUnlessStopped(this::dropAbandoned));
      } catch (AccioException e) {
        EventLog.warn("What a transaction had created cannot be removed for now", e);
      }
    }
  }

  @Override
  public void close() {
    try (store;
        var threads = store.threads();
        replicas) {
      threads.stop();
    }
  }

  private void apply(SchemaChanges changes, Consumer<Epoch> rest, Cancellation stop) {
    if (changes.dropped().isEmpty()) {
      views.change(changes, rest, stop);
    } else {
      store.withReserve(() -> views.change(changes, rest, stop));
    }
  }

  private void create(
      Name name, boolean ifNotExists, Cancellation cancellation, Consumer<Cancellation> work) {
    define(
        cancellation,
        stop -> {
          if (namespace.isFree(name, ifNotExists)) {
            work.accept(stop);
          }
        });
  }

  private void write(
      Name name, UserTable table, @Nullable StagedRows rows, Rights user, Cancellation stop) {
    if (!name.text().equals(table.name())) {
      table.setName(name.text());
    }
    store.write(
        stop,
        epoch -> {
          if (rows != null) {
            epoch.reserve(rows.bytes());
          }
          table.create(epoch, rows);
          store.noteCreated(epoch, table.id(), user);
          epoch.afterCommit(() -> namespace.add(table));
        });
  }

  private void define(Cancellation cancellation, Consumer<Cancellation> work) {
    store.threads().run(cancellation, stop -> defining.take(stop, () -> work.accept(stop)));
  }

  private void keepHouse(Cancellation stop) {
    views.trimLogs(stop);
    replicas.compact(stop);
    defining.takeIfFree(() -> dropAbandoned(stop));
    housekeeping.after(HOUSEKEEPING_INTERVAL);
  }
}
