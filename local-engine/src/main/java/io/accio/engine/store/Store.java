package io.accio.engine.store;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.dialect.duckdb.DuckDbSyntax;
import io.accio.engine.local.LocalDatabase;
import io.accio.engine.local.LocalErrors;
import io.accio.transfer.Cancellation;
import io.accio.transfer.DuckDbStream;
import io.accio.transfer.Interrupter;
import io.accio.types.SqlType;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * The store's database, attached to the DuckDB that finishes queries so that they can read it, and
 * its one writer. Any thread may write, in its turn. Slow work such as reading a source is done
 * before that, into {@link StagedRows}.
 */
public final class Store implements AutoCloseable {
  /** What other sessions call the database. The writer's needs no prefix. */
  public static final String NAME = "accio_store";

  /** A join skips the row groups that hold none of its small side's keys, up to this many keys. */
  private static final int PRUNING_KEYS = 4096;

  private final LocalDatabase database;
  private final BufferAllocator allocator;
  private final boolean durable;
  private final StoreConnection writer;
  private final String owner;
  private final AtomicLong lastId;
  private final Activity activity = new Activity();
  private final Turn turn = new Turn();
  private Consumer<Epoch> dependents = epoch -> {};
  private volatile long epoch;
  private volatile long lastChange = System.nanoTime();
  private volatile @Nullable AccioException damage;

  /**
   * Opens a file, or makes it.
   *
   * @param durable whether the file outlives this process
   */
  public Store(LocalDatabase database, BufferAllocator memory, Path file, boolean durable) {
    this.database = database;
    this.durable = durable;
    this.writer = connect();
    try {
      attach(file);
      Ledger ledger = new Ledger(writer);
      ledger.createIfMissing();
      this.owner = ledger.owner();
      this.lastId = new AtomicLong(ledger.lastId());
      this.epoch = writer.number(Ledger.EPOCH);
    } catch (RuntimeException e) {
      writer.close();
      throw e;
    }
    this.allocator = memory.newChildAllocator("store", 0, Long.MAX_VALUE);
  }

  /** Names what brings the views up to date at the end of each epoch. Call it before any write. */
  public void setDependents(Consumer<Epoch> dependents) {
    this.dependents = dependents;
  }

  /** A random name that stays with the store. */
  public String owner() {
    return owner;
  }

  public boolean isDurable() {
    return durable;
  }

  public BufferAllocator allocator() {
    return allocator;
  }

  public Activity activity() {
    return activity;
  }

  /** The number of the last epoch. */
  public long epoch() {
    return epoch;
  }

  public long nanosSinceChange() {
    return System.nanoTime() - lastChange;
  }

  /** Failed once DuckDB can no longer write the file. */
  public Health health() {
    AccioException reason = damage;
    return reason == null ? Health.CURRENT : Health.failed(reason);
  }

  public long newId() {
    return lastId.incrementAndGet();
  }

  /** A name for a table outside the file, which every session sees and which can spill. */
  public String newScratchTable() {
    return "memory.main.accio_scratch_" + newId();
  }

  public StagedRows stage(List<SqlType> types) {
    return new StagedRows(this, types);
  }

  /** A session for reading, and for scratch tables. */
  public StoreConnection connect() {
    try {
      return new StoreConnection(database.connect());
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  /** Until it is closed, makes a cancellation interrupt whatever a session runs. */
  public Interrupter interrupting(StoreConnection session, Cancellation stop) {
    return new Interrupter(stop, activity.threads(), () -> DuckDbStream.interrupt(session.jdbc()));
  }

  /** Waits its turn, does the work, brings every view up to date with it, and commits. */
  public void write(Cancellation cancellation, Consumer<Epoch> work) {
    activity.run(
        cancellation,
        stop ->
            turn.take(
                stop,
                () -> {
                  boolean committed = false;
                  while (!committed) {
                    committed = attempt(stop, work);
                  }
                }));
  }

  /** Call it once the {@linkplain Activity#close activity} has ended. */
  @Override
  public void close() {
    try (allocator) {
      writer.close();
    }
  }

  private void attach(Path file) {
    String path = DuckDbSyntax.local().constant(SqlType.TEXT, file.toString()).orElseThrow();
    try {
      writer.run("ATTACH IF NOT EXISTS %s AS %s", path, NAME);
    } catch (AccioException e) {
      throw e.getMessage().contains("lock on file")
          ? StoreFolder.inUse(file.resolveSibling(""))
          : new AccioException(
              ErrorCode.CONFIGURATION,
              "Cannot open the store %s. %s".formatted(file, e.getMessage()),
              e);
    }
    writer.run("USE %s", NAME);
    writer.run("SET SESSION dynamic_or_filter_threshold = %d", PRUNING_KEYS);
  }

  private boolean attempt(Cancellation stop, Consumer<Epoch> work) {
    AccioException reason = damage;
    if (reason != null) {
      throw reason;
    }
    Epoch next = new Epoch(writer, epoch + 1, stop::check);
    long last;
    writer.run("BEGIN");
    try (Interrupter unused = interrupting(writer, stop)) {
      work.accept(next);
      dependents.accept(next);
      last = next.finish();
      writer.finish();
    } catch (RuntimeException | Error e) {
      next.rolledBack();
      writer.run("ROLLBACK");
      writer.rolledBack();
      stop.check();
      if (e instanceof Epoch.Redo) {
        return false;
      }
      throw e;
    }
    commit(next);
    if (last != epoch) {
      epoch = last;
      lastChange = System.nanoTime();
    }
    next.committed();
    activity.signal();
    return true;
  }

  private void commit(Epoch next) {
    try {
      writer.run("COMMIT");
    } catch (AccioException e) {
      next.rolledBack();
      writer.rolledBack();
      String cause = String.valueOf(e.getCause()).lines().findFirst().orElse("");
      AccioException failure =
          new AccioException(
              ErrorCode.OUT_OF_RESOURCES,
              "The store cannot be written (%s). Free some space on its disk, and restart Accio."
                  .formatted(cause),
              e);
      // A checkpoint fails after its commit, so only reading the file again can tell what it holds.
      if (cause.contains("FATAL")) {
        damage = failure;
      }
      throw cause.contains("Out of Memory") ? e : failure;
    }
  }
}
