package io.accio.store.catalog;

import com.google.common.annotations.VisibleForTesting;
import io.accio.core.DefinedQuery;
import io.accio.executor.FetchStatistics;
import io.accio.executor.ResultStream;
import io.accio.parse.Name;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.source.Sources;
import io.accio.store.BackgroundTask;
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
import io.accio.store.view.View;
import io.accio.store.view.Views;
import io.accio.target.TableReference;
import io.accio.transfer.CancellableLock;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.TableReader;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An open store with all that it holds, and the statements that change what that is. */
public final class StoreCatalog implements AutoCloseable {
  private static final Duration HOUSEKEEPING_INTERVAL = Duration.ofSeconds(2);

  private final Store store;
  private final Namespace namespace = new Namespace();
  private final Replicas replicas;
  private final DeclaredReplicas declarations;
  private final Views views;
  private final BackgroundTask housekeeping;
  private final CancellableLock defining = new CancellableLock();
  private final Semaphore writingTables = new Semaphore(1, true);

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

  public TableTransaction transaction(Duration wait, Cancellation cancellation) {
    return new TableTransaction(store, writingTables, wait, cancellation);
  }

  /** Gives what the user should know of the view. */
  public List<String> create(
      Statement.CreateView statement,
      Settings settings,
      List<TableReference> references,
      Cancellation cancellation) {
    List<String> notices = new ArrayList<>();
    create(
        statement.name().name(),
        statement.ifNotExists(),
        cancellation,
        stop -> notices.addAll(views.create(statement, settings, references, stop)));
    return notices;
  }

  public void create(
      Statement.CreatePlainView statement,
      DefinedQuery query,
      Settings settings,
      Cancellation cancellation) {
    define(
        cancellation, stop -> PlainView.create(store, namespace, statement, query, settings, stop));
  }

  public void create(UserTable table, Statement.CreateTable statement, Cancellation cancellation) {
    create(
        statement.name().name(),
        statement.ifNotExists(),
        cancellation,
        stop -> write(table, null, stop));
  }

  /** The table comes with all the answer's rows or not at all. Gives their number. */
  public long create(
      UserTable table,
      Statement.CreateTableAs statement,
      ResultStream answer,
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
                      if (namespace.isFree(statement.name().name(), statement.ifNotExists())) {
                        store.raiseFormat();
                        write(table, rows, stop);
                      }
                    });
                return table.rows();
              }
            });
  }

  /** Gives what the user should know of the replica. */
  public List<String> create(
      Statement.CreateReplica statement, Settings settings, Cancellation cancellation) {
    List<String> notices = new ArrayList<>();
    define(cancellation, stop -> notices.addAll(declarations.create(statement, settings, stop)));
    return notices;
  }

  /** Gives what the user should know of the replica. */
  public List<String> refresh(
      Statement.RefreshReplica statement, Settings settings, Cancellation cancellation) {
    List<String> notices = new ArrayList<>();
    define(cancellation, stop -> notices.addAll(declarations.refresh(statement, settings, stop)));
    return notices;
  }

  public void drop(Statement.DropReplica statement, Cancellation cancellation) {
    define(cancellation, stop -> store.withReserve(() -> declarations.drop(statement, stop)));
  }

  /** Takes the replicas and views over to other sources, which the given step adopts. */
  public void reload(Sources before, Sources next, Runnable adopt) {
    replicas.relink(
        next,
        () -> {
          adopt.run();
          views.recompile(before);
        });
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
   * Drops views or local tables.
   *
   * @param names those of the statement's that are not of temporary tables
   */
  public void drop(Statement.Drop statement, List<Name> names, Cancellation cancellation) {
    try (TableTransaction unused = lockFor(statement.kind(), cancellation)) {
      define(
          cancellation,
          stop -> {
            List<SchemaObject> named =
                names.stream()
                    .filter(name -> !statement.ifExists() || namespace.find(name).isPresent())
                    .map(name -> namespace.get(name, statement.kind()))
                    .toList();
            store.withReserve(() -> views.drop(named, statement.cascade(), stop));
          });
    }
  }

  /** As in PostgreSQL, ALTER TABLE also renames views. */
  public void rename(Statement.Rename statement, Name name, Cancellation cancellation) {
    try (TableTransaction unused = lockFor(statement.kind(), cancellation)) {
      define(
          cancellation,
          stop -> {
            if (statement.ifExists() && namespace.find(name).isEmpty()) {
              return;
            }
            SchemaObject object =
                statement.kind() == Statement.Kind.TABLE
                    ? namespace.get(name)
                    : namespace.get(name, statement.kind());
            if (namespace.isFree(statement.to(), false)) {
              store.raiseFormat();
              views.rename(object, statement.to().text(), stop);
            }
          });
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

  /** A table may not go while a transaction is changing it. */
  private @Nullable TableTransaction lockFor(Statement.Kind kind, Cancellation cancellation) {
    return kind == Statement.Kind.TABLE ? transaction(Duration.ZERO, cancellation) : null;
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

  private void write(UserTable table, @Nullable StagedRows rows, Cancellation stop) {
    store.write(
        stop,
        epoch -> {
          if (rows != null) {
            epoch.reserve(rows.bytes());
          }
          table.create(epoch, rows);
          epoch.afterCommit(() -> namespace.add(table));
        });
  }

  private void define(Cancellation cancellation, Consumer<Cancellation> work) {
    store.threads().run(cancellation, stop -> defining.take(stop, () -> work.accept(stop)));
  }

  private void keepHouse(Cancellation stop) {
    views.trimLogs(stop);
    replicas.compact(stop);
    housekeeping.after(HOUSEKEEPING_INTERVAL);
  }
}
