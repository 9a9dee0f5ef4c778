package io.accio.engine;

import io.accio.catalog.Rights;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.RewriteOptions;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.engine.activity.SessionActivity;
import io.accio.parse.Name;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.transfer.CancellableLock;
import io.accio.transfer.Cancellation;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's statements, with its settings and its transaction. It costs nothing to open. Threads
 * that share it take turns to start their statements, and several of its results may be open at
 * once.
 *
 * <p>A transaction covers the rows of local tables. A statement that fails in it changes nothing,
 * and leaves it open.
 */
public final class Session implements AutoCloseable {
  private final StatementExecutor executor;
  private final TableWriter writer;
  private final SessionActivity activity;
  private final CancellableLock lock = new CancellableLock();
  private volatile boolean autoCommit = true;
  private volatile boolean readOnly;

  Session(Accio accio, QueryOptions initial) {
    this.executor = new StatementExecutor(accio, initial);
    this.writer = executor.writer();
    this.activity = accio.activity().newSession();
  }

  /** Its entry in {@code pg_stat_activity}. */
  public SessionActivity activity() {
    return activity;
  }

  /** Parses one statement, to be described or run any number of times. */
  public Prepared prepare(String sql) {
    return new Prepared(this, executor, Statement.parse(sql), Duration.ZERO);
  }

  public Outcome execute(String sql) {
    return execute(sql, List.of(), new Cancellation());
  }

  /** Returns once the statement is done, or its first rows are ready. */
  public Outcome execute(String sql, List<@Nullable Object> parameters, Cancellation cancellation) {
    return prepare(sql).execute(parameters, cancellation);
  }

  /** A local table, for changing its rows without SQL. */
  public TableEditor table(String name) {
    return new TableEditor(this, executor.table(new Name(name, true, 0)));
  }

  /** The tables that its statements can name. Each thread should ask for its own. */
  public FederatedCatalog catalog() {
    return executor.catalog();
  }

  /** The present name of its user. */
  public String user() {
    return executor.current().user().name();
  }

  /** What its user may do now. It fails if they have been dropped, or may no longer log in. */
  public Rights rights() {
    return executor.current().user().rights();
  }

  /** The planner's options, as SET has left them. */
  public RewriteOptions options() {
    return executor.current().options();
  }

  /** The settings, as SET has left them. */
  public Settings settings() {
    return executor.current().settings();
  }

  /** As {@code SET setting = values}, or with no values as {@code RESET setting}. */
  public void set(String setting, String... values) {
    lock.takeUninterruptibly(() -> executor.set(setting, List.of(values)));
  }

  public boolean isAutoCommit() {
    return autoCommit;
  }

  /**
   * While it is off, every statement starts a transaction if none is open. Turning it on commits.
   */
  public void setAutoCommit(boolean wanted) {
    if (wanted && !autoCommit) {
      commit();
    }
    autoCommit = wanted;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  /** Refuses the statements that would change what Accio stores. No statement can undo this. */
  public void setReadOnly(boolean wanted) {
    readOnly = wanted;
  }

  public boolean inTransaction() {
    return writer.inTransaction();
  }

  /** Starts a transaction, unless one is open. */
  public void begin() {
    lock.takeUninterruptibly(writer::begin);
  }

  /** Ends the transaction, if one is open. Its changes are in every view when this returns. */
  public void commit() {
    lock.takeUninterruptibly(() -> writer.commit(new Cancellation()));
  }

  /** Ends the transaction, if one is open, and undoes its changes. */
  public void rollback() {
    lock.takeUninterruptibly(writer::rollback);
  }

  /**
   * Rolls back, and drops its temporary tables. Results stay open until they are closed themselves.
   */
  @Override
  public void close() {
    activity.end();
    rollback();
    lock.takeUninterruptibly(executor::dropTemporaryTables);
  }

  /** Does a statement's work in its turn, and under the session's modes. */
  <T> T run(Statement statement, Cancellation cancellation, Supplier<T> work) {
    if (readOnly && executor.meaning(statement) instanceof Statement.Change) {
      throw new AccioException(ErrorCode.NOT_ALLOWED, "This connection is read-only.")
          .withHint("Call setReadOnly(false) first.");
    }
    return locked(
        cancellation,
        () -> {
          if (!autoCommit) {
            writer.begin();
          }
          return work.get();
        });
  }

  /** Runs several statements as one. */
  <T> T atomically(Supplier<T> work) {
    Cancellation cancellation = new Cancellation();
    return locked(
        cancellation, () -> autoCommit ? writer.atomically(cancellation, work) : work.get());
  }

  <T> T locked(Cancellation cancellation, Supplier<T> work) {
    return lock.get(cancellation, work);
  }
}
