package io.accio.engine;

import io.accio.catalog.Rights;
import io.accio.core.RewriteOptions;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.engine.OpenTransaction.Scope;
import io.accio.engine.activity.SessionActivity;
import io.accio.engine.query.QueryOptions;
import io.accio.parse.Name;
import io.accio.parse.OwnName;
import io.accio.parse.Script;
import io.accio.parse.SqlFlavor;
import io.accio.parse.Statement;
import io.accio.setting.Settings;
import io.accio.transfer.CancellableLock;
import io.accio.transfer.Cancellation;
import io.accio.types.SqlType;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's statements, with its settings and its transaction. It costs nothing to open. Threads
 * that share it take turns to start their statements, and several of its results may be open at
 * once.
 *
 * <p>A statement that fails in a transaction changes nothing, and leaves it open, unless the
 * session {@linkplain #usePostgresRules follows PostgreSQL's rules}.
 */
public final class Session implements AutoCloseable {
  private final StatementExecutor executor;
  private final Transactions transactions;
  private final SessionActivity activity;
  private final Cancellation.Registration lockout;
  private final CancellableLock lock = new CancellableLock();
  private final IdleTransactionGuard idle;
  private volatile boolean readOnly;
  private volatile @Nullable CopyClient copyClient;

  Session(Accio accio, QueryOptions initial) {
    this.activity = accio.activity().newSession(new SessionSubject(this));
    this.executor =
        new StatementExecutor(accio, this, initial.with(initial.user().in(activity.id())));
    this.transactions = executor.transactions();
    this.idle = new IdleTransactionGuard(executor, lock);
    this.lockout = initial.user().onLockout(activity::terminate);
  }

  /** Its entry in {@code pg_stat_activity}. */
  public SessionActivity activity() {
    return activity;
  }

  /** Parses one statement, to be described or run any number of times. */
  public Prepared prepare(String sql) {
    return prepare(sql, List.of());
  }

  /**
   * Likewise, with the types of its first parameters. {@link SqlType#UNKNOWN} leaves one to be
   * inferred.
   */
  public Prepared prepare(String sql, List<SqlType> declared) {
    return parsing(
        () -> {
          Prepared statement =
              Prepared.of(executor, sql, Statement.parse(sql, flavor(), declared), declared);
          statement.requireRunnable();
          return statement;
        });
  }

  /** Parses any number of statements. Their errors have their places in the whole text. */
  public List<Prepared> prepareScript(String sql) {
    return parsing(
        () -> {
          List<Script.Step> steps = Script.statements(sql, flavor());
          return steps.stream()
              .map(step -> Prepared.of(executor, step, flavor(), steps.size() > 1))
              .toList();
        });
  }

  /** Those that have been given names. */
  public PreparedStatements statements() {
    return executor.prepared();
  }

  public Cursors cursors() {
    return executor.cursors();
  }

  /**
   * Has it behave as PostgreSQL's clients expect, from before its first statement. A {@code ?} is
   * then only an operator, an error fails the transaction, and a rollback undoes SET. Statements
   * outside BEGIN and COMMIT share a transaction until {@link #sync}.
   */
  public void usePostgresRules() {
    transactions.usePostgresRules();
  }

  /** Lets it run COPY, which is refused while there is no client to exchange the rows with. */
  public void useCopyClient(CopyClient client) {
    copyClient = client;
  }

  /** Commits the transaction, unless BEGIN has started it. */
  public void sync(Cancellation cancellation) {
    lock.takeUninterruptibly(() -> transactions.sync(cancellation));
  }

  /** Tells it of an error that the caller has met itself, such as while reading a result. */
  public void fail() {
    if (transactions.hasPostgresRules()) {
      lock.takeUninterruptibly(transactions::fail);
    }
  }

  public TransactionStatus transactionStatus() {
    return transactions.status();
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
    return new TableEditor(
        this,
        transactions
            .schema()
            .describe(
                executor
                    .own()
                    .table(new OwnName(List.of(new Name(name, true, 0))), new Cancellation())));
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

  /**
   * The warnings that its latest statement has given since the last call, such as of a source that
   * a query of the catalog had to leave out. More may come until the statement's last row.
   */
  public List<Notice> takeWarnings() {
    return executor.warnings().take().stream()
        .filter(each -> each.isShownUnder(settings()))
        .toList();
  }

  /** The settings, as SET has left them. */
  public Settings settings() {
    return executor.current().settings();
  }

  /** As {@code SET setting = values}, or with no values as {@code RESET setting}. */
  public void set(String setting, String... values) {
    Statement.Set set = new Statement.Set(new Name(setting, false, 0), List.of(values), false);
    lock.takeUninterruptibly(
        () ->
            transactions.run(
                Scope.IMPLICIT,
                new Cancellation(),
                () -> {
                  SettingStatements.apply(set, executor);
                  return set;
                }));
  }

  public boolean isAutoCommit() {
    return transactions.isAutoCommit();
  }

  /**
   * While it is off, every statement starts a transaction if none is open. Turning it on commits.
   */
  public void setAutoCommit(boolean wanted) {
    if (wanted && !isAutoCommit()) {
      commit();
    }
    transactions.setAutoCommit(wanted);
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  /** Refuses the statements that would change what Accio stores. No statement can undo this. */
  public void setReadOnly(boolean wanted) {
    readOnly = wanted;
  }

  public boolean inTransaction() {
    return transactions.status() != TransactionStatus.IDLE;
  }

  /** Starts a transaction, unless one is open. */
  public void begin() {
    lock.takeUninterruptibly(() -> transactions.widen(Scope.EXPLICIT));
  }

  /** Ends the transaction, if one is open. Its changes are in every view when this returns. */
  public void commit() {
    lock.takeUninterruptibly(() -> transactions.commit(new Cancellation()));
  }

  /** Ends the transaction, if one is open, and undoes its changes. */
  public void rollback() {
    lock.takeUninterruptibly(transactions::rollback);
  }

  /**
   * Rolls back, closes its cursors and drops its temporary tables. Other results stay open until
   * they are closed themselves.
   */
  @Override
  public void close() {
    lockout.close();
    activity.end();
    rollback();
    lock.takeUninterruptibly(executor.cursors()::closeAll);
    lock.takeUninterruptibly(executor.own()::dropAllTemporary);
  }

  @Nullable CopyClient copyClient() {
    return copyClient;
  }

  /** Runs several statements as one. */
  <T> T atomically(Supplier<T> work) {
    Cancellation cancellation = new Cancellation();
    return locked(
        cancellation,
        () ->
            transactions.run(isAutoCommit() ? Scope.IMPLICIT : Scope.EXPLICIT, cancellation, work));
  }

  <T> T failOnError(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      fail();
      throw e;
    }
  }

  StatementExecutor executor() {
    return executor;
  }

  /** Text that is no SQL is not shown to others, as it could hold a password anywhere. */
  private <T> T parsing(Supplier<T> work) {
    return failOnError(() -> activity.trackFailure("", work));
  }

  private SqlFlavor flavor() {
    return transactions.hasPostgresRules() ? SqlFlavor.POSTGRES : SqlFlavor.JDBC;
  }

  <T> T locked(Cancellation cancellation, Supplier<T> work) {
    return lock.get(
        cancellation,
        () -> {
          try {
            return work.get();
          } finally {
            idle.noteStatement();
          }
        });
  }

  IdleTransactionGuard idle() {
    return idle;
  }
}
