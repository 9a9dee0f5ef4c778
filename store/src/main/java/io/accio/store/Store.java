package io.accio.store;

import com.google.common.collect.MapMaker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.duckdb.DuckDbError;
import io.accio.duckdb.DuckDbFault;
import io.accio.executor.AdmissionQueue;
import io.accio.executor.LocalDatabase;
import io.accio.executor.LocalErrors;
import io.accio.executor.MemoryLimitException;
import io.accio.transfer.CancellableLock;
import io.accio.transfer.Cancellation;
import io.accio.transfer.ConnectionCanceller;
import io.accio.transfer.duckdb.DuckDbStream;
import io.accio.types.SqlType;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The store's database, attached to the DuckDB that finishes queries so that they can read it, and
 * its one writer. Any thread may write, one at a time. Slow work such as reading a source is done
 * before that, into {@link StagedRows}.
 */
public final class Store implements AutoCloseable {
  /** What other sessions call the database. The writer's needs no prefix. */
  public static final String NAME = "accio_store";

  /** A join skips the row groups that hold none of its small side's keys, up to this many keys. */
  private static final int PRUNING_KEYS = 4096;

  private static final Duration REOPEN_INTERVAL = Duration.ofSeconds(1);

  private final LocalDatabase database;
  private final BufferAllocator allocator;
  private final boolean durable;
  private final Path path;
  private final StoreConnection writer;
  private final StoreFile file;
  private final FreeSpace space;
  private final Recovery recovery;
  private final Set<StoredTable> adopted = new HashSet<>();
  private final Map<StoredRelation, Long> lastChanges = new MapMaker().weakKeys().makeMap();
  private final String owner;
  private final AtomicLong lastId;
  private final StoreThreads threads = new StoreThreads();
  private final Queue<String> scratchToDrop = new ConcurrentLinkedQueue<>();
  private final CancellableLock lock = new CancellableLock();
  private final BackgroundTask reopening =
      threads.newTask(stop -> lock.take(stop, this::reopenIfClosed));
  private Consumer<Epoch> dependents = epoch -> {};
  private Ownership ownership = Ownership.NONE;
  private volatile long epoch;
  private volatile long lastChange = System.nanoTime();

  /**
   * Opens a file, or makes it.
   *
   * @param durable whether the file outlives this process
   */
  public Store(LocalDatabase database, BufferAllocator memory, Path path, boolean durable) {
    this.database = database;
    this.durable = durable;
    this.path = path;
    this.writer = connectWriter();
    this.file = new StoreFile(path, writer);
    this.space = new FreeSpace(path);
    this.recovery = new Recovery(file, space, database.storeReaders(), this::checkReopened);
    try {
      file.create();
      StoreMetadata metadata = new StoreMetadata(writer);
      metadata.createIfMissing();
      metadata.requireKnownTags();
      this.owner = metadata.owner();
      this.lastId = new AtomicLong(metadata.lastId());
      this.epoch = writer.number(StoreMetadata.EPOCH);
    } catch (RuntimeException e) {
      try (writer) {
        file.detach();
      }
      throw e;
    }
    if (durable) {
      space.fillReserve();
    }
    this.allocator = memory.newChildAllocator("store", 0, Long.MAX_VALUE);
  }

  /** Names what brings the views up to date at the end of each epoch. Call it before any write. */
  public void setDependents(Consumer<Epoch> dependents) {
    this.dependents = dependents;
  }

  /**
   * Names what keeps track of owners. Call it before any write.
   *
   * @param lastKnown the highest id that it knows of, which no new object may get again
   */
  public void setOwnership(Ownership ownership, long lastKnown) {
    this.ownership = ownership;
    lastId.accumulateAndGet(lastKnown, Math::max);
  }

  /** Makes a user the owner of a view or local table that this epoch creates. */
  public void noteCreated(Epoch epoch, long object, Rights creator) {
    ownership.assign(object, creator);
    epoch.onRollback(() -> ownership.forget(object));
  }

  /** Has the grants on a view or local table go with it. */
  public void noteDropped(Epoch epoch, long object) {
    epoch.afterCommit(() -> ownership.forget(object));
  }

  /** A random name that stays with the store. */
  public String owner() {
    return owner;
  }

  public boolean isDurable() {
    return durable;
  }

  /**
   * Keeps the first release out. Call it before writing a definition that it would not understand.
   */
  public void raiseFormat() {
    if (durable) {
      StoreFolder.raiseFormat(path);
    }
  }

  public BufferAllocator allocator() {
    return allocator;
  }

  public AdmissionQueue admission() {
    return database.admission();
  }

  public StoreThreads threads() {
    return threads;
  }

  /** The number of the last epoch. */
  public long epoch() {
    return epoch;
  }

  /** Whether a later epoch than this one has changed a relation, or is committing a change. */
  public boolean hasChangedSince(StoredRelation relation, long seen) {
    return lastChanges.getOrDefault(relation, seen) > seen;
  }

  public long nanosSinceChange() {
    return System.nanoTime() - lastChange;
  }

  /** Failed once DuckDB can no longer even read the file. */
  public Health health() {
    return recovery.health();
  }

  public long newId() {
    return lastId.incrementAndGet();
  }

  /** A name for a table outside the file, which every session sees and which can spill. */
  public String newScratchTable() {
    return "memory.main.accio_scratch_" + newId();
  }

  /** One that cannot go while queries hold all the memory goes with the next, and fails nothing. */
  public void dropScratchTable(String table) {
    String next = table;
    try (StoreConnection sql = connect()) {
      for (; next != null; next = scratchToDrop.poll()) {
        sql.run("DROP TABLE IF EXISTS %s", next);
      }
    } catch (MemoryLimitException later) {
      if (next != null) {
        scratchToDrop.add(next);
      }
    } catch (AccioException e) {
      if (!DuckDbError.NAME_LOCKED.isIn(e)) {
        throw e;
      }
      EventLog.ignored("A scratch table stays until Accio closes", e);
    }
  }

  /** The cancellation ends the rows' waits for memory. */
  public StagedRows stage(List<SqlType> types, Cancellation cancellation) {
    return new StagedRows(this, types, cancellation);
  }

  /**
   * Keeps the file from being reopened until this is closed. A session needs it from before it
   * reads the store's tables until the end of that transaction, which must come soon.
   */
  public Cancellation.Registration reading() {
    return database.storeReaders().add(new Cancellation());
  }

  /** A session for {@link #reading}, and for scratch tables. */
  public StoreConnection connect() {
    try {
      return new StoreConnection(database.connect());
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  /** Until it is closed, makes a cancellation interrupt whatever a session runs. */
  public ConnectionCanceller interrupting(StoreConnection session, Cancellation stop) {
    return new ConnectionCanceller(
        stop, threads.executor(), () -> DuckDbStream.interrupt(session.jdbc()));
  }

  /** Waits its turn, does the work, brings every view up to date with it, and commits. */
  public void write(Cancellation cancellation, Consumer<Epoch> work) {
    WriteReservation memory = new WriteReservation(admission());
    threads.run(cancellation, stop -> memory.run(stop, () -> writeInTurn(stop, memory, work)));
  }

  /** Takes up what the file holds, in an epoch that does not write to it and so needs no room. */
  public void load(Consumer<Epoch> work) {
    Epoch first =
        new Epoch(writer, epoch + 1, adopted, new WriteReservation(admission()), () -> {});
    work.accept(first);
    first.committed();
  }

  /** Does work that drops something, which must be possible on a disk that is full. */
  public void withReserve(Runnable work) {
    space.releaseReserve();
    try {
      work.run();
    } finally {
      if (durable && !space.fillReserve()) {
        // Only a checkpoint gives the room back.
        threads.runUnlessStopped(stop -> lock.take(stop, () -> orRecover(this::checkpoint)));
        space.fillReserve();
      }
    }
  }

  /** Call it once the {@linkplain StoreThreads#close threads} have ended. */
  @Override
  public void close() {
    try (allocator;
        writer) {
      try {
        if (durable) {
          checkpoint();
        }
      } catch (RuntimeException e) {
        EventLog.warn("The store was closed without a checkpoint, which loses nothing", e);
      }
      file.detach();
      file.removeFailedCommit();
    }
  }

  /** False if it has given up its turn to wait for more memory. */
  private boolean writeInTurn(Cancellation stop, WriteReservation memory, Consumer<Epoch> work) {
    AtomicBoolean committed = new AtomicBoolean();
    lock.take(
        stop,
        () -> {
          while (!committed.get() && memory.isHeld()) {
            committed.set(attempt(stop, memory, work));
          }
        });
    return committed.get();
  }

  private boolean attempt(Cancellation stop, WriteReservation memory, Consumer<Epoch> work) {
    requireWritable();
    Epoch next = new Epoch(writer, epoch + 1, adopted, memory, stop::check);
    long last;
    writer.run("BEGIN");
    try (ConnectionCanceller unused = interrupting(writer, stop)) {
      work.accept(next);
      dependents.accept(next);
      last = next.finish();
      writer.finish();
    } catch (RuntimeException | Error e) {
      next.rolledBack();
      orRecover(writer::rollBack);
      boolean unlocked = unlockNames();
      stop.check();
      if (e instanceof Epoch.Redo || unlocked) {
        return false;
      }
      throw e;
    }
    next.touched().forEach(relation -> lastChanges.put(relation, next.number()));
    try {
      file.commit();
    } catch (AccioException e) {
      next.rolledBack();
      throw recover(e);
    }
    if (last != epoch) {
      epoch = last;
      lastChange = System.nanoTime();
    }
    next.committed();
    threads.signal();
    orRecover(
        () -> {
          file.noteWalEnd();
          if (file.isDueCheckpoint()) {
            file.checkpoint();
          }
        });
    return true;
  }

  /**
   * Tells whether it had to. With one writer no conflict is real, and the lock on a name lasts only
   * as long as its catalog: the session's for a temporary table, and otherwise the attached file's.
   */
  @DuckDbFault.Workaround(DuckDbFault.NAME_LOCKED_BY_FAILED_DDL)
  private boolean unlockNames() {
    if (!writer.statements().hasMetLockedName()) {
      return false;
    }
    writer.moveTo(connectWriter());
    recovery.reopen();
    keepReopening();
    return true;
  }

  private StoreConnection connectWriter() {
    StoreConnection session = connect();
    try {
      session.run("SET SESSION dynamic_or_filter_threshold = %d", PRUNING_KEYS);
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private void requireWritable() {
    try {
      recovery.requireWritable();
    } finally {
      keepReopening();
    }
    if (!file.knowsWalEnd()) {
      try {
        new StoreMetadata(writer).rewriteEpoch(epoch);
        file.noteWalEnd();
      } catch (RuntimeException e) {
        throw recover(e);
      }
    }
  }

  private void checkpoint() {
    if (file.access() == StoreFile.Access.WRITE) {
      file.checkpoint();
    }
  }

  /** For a step whose failure loses nothing, and so fails no statement. */
  private void orRecover(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {

      recover(e);
    }
  }

  @CanIgnoreReturnValue
  private AccioException recover(RuntimeException failure) {
    try {
      return recovery.recover(failure);
    } finally {
      keepReopening();
    }
  }

  /** Readers should not have to wait for a write to find that the disk is back. */
  private void keepReopening() {
    if (file.access() == StoreFile.Access.NONE) {
      reopening.after(REOPEN_INTERVAL);
    }
  }

  private void reopenIfClosed() {
    if (file.access() == StoreFile.Access.NONE) {
      recovery.reopen();
      keepReopening();
    }
  }

  private void checkReopened() {
    if (!new StoreMetadata(writer).owner().equals(owner)
        || writer.number(StoreMetadata.EPOCH) != epoch) {
      throw new AccioException(
          ErrorCode.NOT_CURRENT, "it does not end with the last change that was acknowledged");
    }
    // DuckDB commits temporary tables apart from the file, so they may have outlasted the failure.
    adopted.forEach(table -> table.createChanges(writer));
  }
}
