package io.accio.store;

import io.accio.executor.MemoryLimitException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One transaction of the writer. DuckDB has no savepoints, so the work that fills it may be rolled
 * back and run again, and must change Java's state only through {@link #afterCommit} or with an
 * {@link #onRollback}.
 */
public final class Epoch {
  /** Asks the writer to roll back and start over, once the thrower has changed its plan. */
  public static final class Redo extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Redo() {
      super(null, null, false, false);
    }
  }

  private final StoreConnection sql;
  private final long number;
  private final Set<StoredTable> adopted;
  private final WriteReservation memory;
  private final Runnable checkCancelled;
  private final Map<StoredRelation, Long> changes = new HashMap<>();
  private final Set<StoredRelation> unsettled = new HashSet<>();
  private final List<Runnable> beforeCommit = new ArrayList<>();
  private final List<Runnable> afterCommit = new ArrayList<>();
  private final Deque<Runnable> onRollback = new ArrayDeque<>();
  private String source = StoreMetadata.NO_SOURCE;
  private StoreMetadata.LogPosition place = StoreMetadata.LogPosition.START;

  Epoch(
      StoreConnection sql,
      long number,
      Set<StoredTable> adopted,
      WriteReservation memory,
      Runnable checkCancelled) {
    this.sql = sql;
    this.number = number;
    this.adopted = adopted;
    this.memory = memory;
    this.checkCancelled = checkCancelled;
  }

  public StoreConnection sql() {
    return sql;
  }

  public StoreMetadata metadata() {
    return new StoreMetadata(sql);
  }

  /** The number that it will have, if it touches any relation. */
  public long number() {
    return number;
  }

  /** Tells a statement that was interrupted from one that failed. */
  public void checkCancelled() {
    checkCancelled.run();
  }

  /** Call it before work on so many bytes of rows. If it must wait for them, it starts over. */
  public void reserve(long rowBytes) {
    memory.grow(rowBytes);
  }

  /** Whether it will start over with more memory, if this failure ends it. */
  public boolean retries(Throwable failure) {
    return failure instanceof MemoryLimitException && memory.wouldRetry();
  }

  /** Notes that a relation's table of changes has gained rows, or with 0 that its state changed. */
  public void touch(StoredRelation relation, long changedRows) {
    changes.merge(relation, changedRows, Long::sum);
  }

  /** Notes that a relation has changed in ways that its table of changes does not tell. */
  public void unsettle(StoredRelation relation) {
    touch(relation, 0);
    unsettled.add(relation);
  }

  public boolean touches(StoredRelation relation) {
    return changes.containsKey(relation);
  }

  public boolean unsettles(StoredRelation relation) {
    return unsettled.contains(relation);
  }

  public long changedRows(StoredRelation relation) {
    return changes.getOrDefault(relation, 0L);
  }

  /** Stores, with this epoch, how far a source's log has been applied. */
  public void reach(String source, StoreMetadata.LogPosition place) {
    this.source = source;
    this.place = place;
  }

  Set<StoredRelation> touched() {
    return changes.keySet();
  }

  /** Runs once every view has read the changes. */
  public void beforeCommit(Runnable action) {
    beforeCommit.add(action);
  }

  public void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  public void onRollback(Runnable action) {
    onRollback.push(action);
  }

  /** The tables for whose changes the writer has temporary ones, as of the last commit. */
  Set<StoredTable> adopted() {
    return adopted;
  }

  /** Does all but commit, and gives the number of the store's last epoch after that. */
  long finish() {
    long last = changes.isEmpty() ? number - 1 : number;
    beforeCommit.forEach(Runnable::run);
    metadata().progress(source, place, last);
    return last;
  }

  void committed() {
    afterCommit.forEach(Runnable::run);
  }

  void rolledBack() {
    onRollback.forEach(Runnable::run);
  }
}
