package io.accio.store.table;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.PlanColumn;
import io.accio.executor.ResultStream;
import io.accio.parse.Statement;
import io.accio.store.Epoch;
import io.accio.store.Namespace;
import io.accio.store.SchemaObject;
import io.accio.store.StagedRows;
import io.accio.store.Store;
import io.accio.store.StoreConnection;
import io.accio.store.StoredRelation;
import io.accio.target.LocalTable;
import io.accio.transfer.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * A transaction that changes local tables. Only one at a time holds the {@linkplain #lock lock} on
 * those that others can see, so each finds them as the last has left them, and none can conflict
 * with another.
 */
public final class TableTransaction implements AutoCloseable {
  private static final Duration USUAL_WAIT = Duration.ofSeconds(30);

  private final Store store;
  private final Semaphore permit;
  private final Map<UserTable, PendingChanges> pending = new LinkedHashMap<>();
  private final Set<SchemaObject> viewsBehind = new HashSet<>();
  private volatile boolean locked;

  /** Whoever has the one permit holds the lock. */
  public TableTransaction(Store store, Semaphore permit) {
    this.store = store;
    this.permit = permit;
  }

  /**
   * Waits until it may change the table: for so long, or with zero for the usual time. A temporary
   * table or a draft is its own, and needs no wait.
   */
  public void lock(SchemaObject table, Duration wait, Cancellation cancellation) {
    boolean own =
        Namespace.isDraft(table.name()) || (table instanceof UserTable user && user.isTemporary());
    if (!own && !locked) {
      store.threads().run(cancellation, stop -> stop.interruptibly(() -> acquire(wait)));
    }
  }

  public boolean keepsOthersWaiting() {
    return locked && permit.hasQueuedThreads();
  }

  public boolean hasChanged(StoredRelation relation) {
    return relation instanceof UserTable table && pending.containsKey(table);
  }

  /** Notes a view that ought to show its changes already. Gives what undoes that. */
  public Runnable noteBehind(SchemaObject view) {
    return viewsBehind.add(view) ? () -> viewsBehind.remove(view) : () -> {};
  }

  public void requireNotBehind(SchemaObject view) {
    if (viewsBehind.contains(view)) {
      throw new AccioException(
              ErrorCode.UNSUPPORTED,
              "%s cannot be read yet, as a materialized view takes in a transaction's changes to its tables only at COMMIT."
                  .formatted(view.label()))
          .withTable(view.label())
          .withHint("Commit first, or use a plain view.");
    }
  }

  /** How a query of this transaction reads a table. */
  public LocalTable read(UserTable table) {
    return table.asTable(version(table));
  }

  /** How the query of an UPDATE or DELETE reads the table that it changes; for any transaction. */
  public static LocalTable target(UserTable table) {
    return table.asNumberedTable(WriteQueries.TARGET, table.qualifiedTable());
  }

  /** Likewise for this one. */
  public LocalTable ownTarget(UserTable table) {
    return table.asNumberedTable(WriteQueries.TARGET, version(table));
  }

  /** Makes a statement's changes from the answer to its query, and tells how many rows they are. */
  public long apply(
      Statement.Write write, UserTable table, ResultStream answer, Cancellation stop) {
    try (StagedRows rows = stage(store, answer, stop)) {
      AtomicLong count = new AtomicLong();
      if (rows.rows() > 0) {
        store.admission().run(rows.bytes(), stop, () -> count.set(apply(write, table, rows)));
      }
      return count.get();
    }
  }

  /** All the rows of an answer, which the caller must close. */
  public static StagedRows stage(Store store, ResultStream answer, Cancellation stop) {
    StagedRows rows = store.stage(answer.columns().stream().map(PlanColumn::type).toList(), stop);
    try {
      copy(answer.batches(), rows);
      return rows;
    } catch (RuntimeException | Error e) {
      try (rows) {
        throw e;
      }
    }
  }

  /** Gives what undoes all its later changes, any number of times. */
  public Runnable savepoint() {
    Map<UserTable, Long> marks = new HashMap<>();
    withConnection(
        sql -> pending.forEach((table, changes) -> marks.put(table, changes.mark(store, sql))));
    return () ->
        withConnection(
            sql -> {
              for (UserTable table : List.copyOf(pending.keySet())) {
                Long mark = marks.get(table);
                if (mark == null) {
                  requireNonNull(pending.remove(table)).discard(store);
                } else {
                  requireNonNull(pending.get(table)).undoSince(sql, mark);
                }
              }
            });
  }

  public Store store() {
    return store;
  }

  /** Whether it has changed any table but temporary ones. */
  public boolean changesStore() {
    return pending.keySet().stream().anyMatch(table -> !table.isTemporary());
  }

  /** Adds its changes to an epoch, but for those to temporary tables and to these. */
  public void commitTo(Epoch epoch, Set<SchemaObject> dropped) {
    pending.forEach(
        (table, changes) -> {
          if (!table.isTemporary() && !dropped.contains(table)) {
            changes.commit(epoch);
          }
        });
  }

  public void commitTemporary() {
    List<PendingChanges> temporary =
        List.copyOf(Maps.filterKeys(pending, UserTable::isTemporary).values());
    if (!temporary.isEmpty()) {
      store
          .threads()
          .runUnlessStopped(
              stop ->
                  TemporaryTables.inTransaction(
                      store, 0, stop, sql -> temporary.forEach(changes -> changes.commit(sql))));
    }
  }

  /** Undoes whatever has not been committed. */
  @Override
  public void close() {
    if (locked) {
      locked = false;
      permit.release();
    }
    if (!pending.isEmpty()) {
      store
          .threads()
          .runUnlessStopped(stop -> pending.values().forEach(changes -> changes.discard(store)));
    }
  }

  private void withConnection(Consumer<StoreConnection> work) {
    store
        .threads()
        .run(
            new Cancellation(),
            stop ->
                store
                    .admission()
                    .run(
                        0,
                        stop,
                        () -> {
                          try (Cancellation.Registration unused = store.reading();
                              StoreConnection sql = store.connect()) {
                            work.accept(sql);
                          }
                        }));
  }

  private long apply(Statement.Write write, UserTable table, StagedRows rows) {
    try (Cancellation.Registration unused = store.reading();
        StoreConnection sql = store.connect()) {
      return pending
          .computeIfAbsent(table, key -> new PendingChanges(store, sql, key))
          .apply(sql, rows, write);
    }
  }

  private String version(UserTable table) {
    PendingChanges changes = pending.get(table);
    return changes == null ? table.qualifiedTable() : changes.version();
  }

  private static void copy(ArrowReader answer, StagedRows rows) {
    try {
      while (answer.loadNextBatch()) {
        VectorSchemaRoot batch = answer.getVectorSchemaRoot();

        rows.accept(new VectorUnloader(batch).getRecordBatch());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    rows.finish();
  }

  private Semaphore acquire(Duration wanted) {
    Duration wait = wanted.isZero() ? USUAL_WAIT : wanted;
    try {
      if (!permit.tryAcquire(wait.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new AccioException(
                wanted.isZero() ? ErrorCode.IN_USE : ErrorCode.LOCK_TIMEOUT,
                "Another session's transaction has held the local tables for over %s seconds."
                    .formatted(
                        BigDecimal.valueOf(wait.toMillis(), 3)
                            .stripTrailingZeros()
                            .toPlainString()))
            .withHint("Commit it or roll it back.");
      }
      locked = true;
      return permit;
    } catch (InterruptedException e) {
      throw Cancellation.interrupted();
    }
  }
}
