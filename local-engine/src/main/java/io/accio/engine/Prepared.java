package io.accio.engine;

import com.google.common.collect.Lists;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.Description;
import io.accio.engine.OpenTransaction.Scope;
import io.accio.executor.WaitLimit;
import io.accio.parse.Script;
import io.accio.parse.SqlFlavor;
import io.accio.parse.Statement;
import io.accio.parse.TransactionControl;
import io.accio.setting.Settings;
import io.accio.transfer.Cancellation;
import io.accio.types.SqlType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A parsed statement of one session. Each run binds it anew, so it cannot go stale when a table or
 * a setting changes. It never changes, and holds nothing that needs closing.
 */
public final class Prepared {
  /**
   * Where it came from.
   *
   * @param step its text, and its place in the text that was sent
   * @param declared the types that were given for its first parameters
   * @param inScript whether other statements were sent with it
   */
  private record Origin(Script.Step step, List<SqlType> declared, boolean inScript) {}

  private final Session session;
  private final StatementExecutor executor;
  private final Origin origin;
  private final Statement statement;
  private final Duration timeout;

  private Prepared(
      StatementExecutor executor, Origin origin, Statement statement, Duration timeout) {
    this.session = executor.session();
    this.executor = executor;
    this.origin = origin;
    this.statement = statement;
    this.timeout = timeout;
  }

  static Prepared of(
      StatementExecutor executor, String sql, Statement statement, List<SqlType> declared) {
    Origin origin = new Origin(new Script.Step(sql, 0, 1, 1), List.copyOf(declared), false);
    return new Prepared(executor, origin, statement, Duration.ZERO);
  }

  /** One of the statements of a text, in which its errors have their places. */
  static Prepared of(
      StatementExecutor executor, Script.Step step, SqlFlavor flavor, boolean inScript) {
    Statement statement = located(step, () -> Statement.parse(step.text(), flavor, List.of()));
    return new Prepared(executor, new Origin(step, List.of(), inScript), statement, Duration.ZERO);
  }

  public Statement statement() {
    return statement;
  }

  /** Its own text. */
  public String sql() {
    return origin.step().text();
  }

  /** Whether its text has only comments and semicolons. */
  public boolean isEmpty() {
    return statement instanceof Statement.Empty;
  }

  /** How many values it takes: one for each parameter that it uses or that has been declared. */
  public int parameterCount() {
    return Math.max(statement.parameterCount(), origin.declared().size());
  }

  /** Whether running it gives an {@link Outcome.Result}. */
  public boolean givesRows() {
    return executor.meaning(statement) instanceof Statement.Read;
  }

  /** With a LIMIT of so many rows, if it is a query. Zero is none. */
  public Prepared withMaxRows(long rows) {
    return statement instanceof Statement.Select select
        ? new Prepared(executor, origin, select.withMaxRows(rows), timeout)
        : this;
  }

  /**
   * With a limit on each wait: for it to be done, for its first rows and for any later ones. Zero
   * is none. A longer wait ends in a {@link QueryTimeoutException}.
   */
  public Prepared withTimeout(Duration limit) {
    return new Prepared(executor, origin, statement, limit);
  }

  /** Refuses it if the transaction has failed, unless it would end that state. */
  public void requireRunnable() {
    if (!(statement instanceof TransactionControl.Exit) && !isEmpty()) {
      executor.transactions().requireNotFailed();
    }
  }

  /** Checks it without running it. One that gives no rows has no columns. */
  public Description describe() {
    return describe(new Cancellation());
  }

  public Description describe(Cancellation cancellation) {
    Description found =
        session
            .activity()
            .trackFailure(
                sql(),
                () ->
                    inTurn(limit(cancellation), () -> executor.describe(statement, cancellation)));
    List<SqlType> inferred = found.parameters();
    return new Description(
        IntStream.range(0, Math.max(inferred.size(), origin.declared().size()))
            .mapToObj(
                i -> declaredType(i).orElse(i < inferred.size() ? inferred.get(i) : SqlType.TEXT))
            .toList(),
        found.columns());
  }

  /** Returns once the statement is done, or its first rows are ready. */
  public Outcome execute(List<@Nullable Object> parameters, Cancellation cancellation) {
    WaitLimit limit = limit(cancellation);
    Outcome outcome = run(limit, () -> executor.run(statement, used(parameters), cancellation));
    if (outcome instanceof Outcome.Result rows && rows.result() instanceof StreamedResult result) {
      result.stream().limitWaits(limit);
      session.idle().noteResult(result.stream());
    }
    return outcome instanceof Outcome.Done done
        ? done.withMessagesShownUnder(session.settings())
        : outcome;
  }

  /**
   * Runs an INSERT, UPDATE or DELETE once for each list of parameters, in one transaction. Plain
   * INSERTs are run together, which is far faster than one by one.
   *
   * @param counts is told how many rows each run changed. After a failure in an open transaction,
   *     it has heard of just the runs whose changes remain.
   */
  public void executeBatch(
      List<List<@Nullable Object>> runs, LongConsumer counts, Cancellation cancellation) {
    if (!(statement instanceof Statement.Write write)) {
      throw new AccioException(
          ErrorCode.UNSUPPORTED, "Only INSERT, UPDATE and DELETE run in batches.");
    }
    List<Long> uncommitted = new ArrayList<>();
    run(
        limit(cancellation),
        () -> {
          LongConsumer done = session.inTransaction() ? counts : uncommitted::add;
          executor.writer().writeAll(write, Lists.transform(runs, this::used), done, cancellation);
          return runs;
        });
    uncommitted.forEach(counts::accept);
  }

  /** Explains a query, and runs it only if it starts with EXPLAIN ANALYZE. */
  public Explanation explain(List<@Nullable Object> parameters, Cancellation cancellation) {
    return run(
        limit(cancellation), () -> executor.explain(statement, used(parameters), cancellation));
  }

  Optional<SqlType> declaredType(int parameter) {
    return parameter < origin.declared().size()
        ? Optional.of(origin.declared().get(parameter))
            .filter(type -> !type.equals(SqlType.UNKNOWN))
        : Optional.empty();
  }

  /** Leaves out the values of parameters that are declared and never used. */
  private List<@Nullable Object> used(List<@Nullable Object> parameters) {
    return parameters.size() == parameterCount()
        ? parameters.subList(0, statement.parameterCount())
        : parameters;
  }

  private <T> T run(WaitLimit limit, Supplier<T> work) {
    return session
        .activity()
        .track(
            sql(), limit.cancellation(), () -> inTransaction(limit, work), Prepared::changedRows);
  }

  private static long changedRows(Object outcome) {
    return outcome instanceof Outcome.Done done ? done.rows().orElse(0) : 0;
  }

  private <T> T inTransaction(WaitLimit limit, Supplier<T> work) {
    return inTurn(
        limit,
        () ->
            executor
                .transactions()
                .run(
                    scope(),
                    limit.cancellation(),
                    () -> {
                      admit(executor.meaning(statement), limit.cancellation());
                      return work.get();
                    }));
  }

  private <T> T inTurn(WaitLimit limit, Supplier<T> work) {
    Supplier<T> checked =
        () -> {
          requireRunnable();
          return located(origin.step(), work);
        };
    return session.failOnError(
        () -> limit.await(() -> session.locked(limit.cancellation(), checked)));
  }

  private Scope scope() {
    if (!session.isAutoCommit() && !(statement instanceof TransactionControl.Begin)) {
      return Scope.EXPLICIT;
    }
    return origin.inScript() && executor.transactions().hasPostgresRules()
        ? Scope.SCRIPT
        : Scope.IMPLICIT;
  }

  /** Holds a statement to the modes of its session and its transaction. */
  private void admit(Statement meant, Cancellation cancellation) {
    executor.current().user().requireLogin();
    if (meant instanceof Statement.Change) {
      if (session.isReadOnly()) {
        throw new AccioException(ErrorCode.NOT_ALLOWED, "This connection is read-only.")
            .withHint("Call setReadOnly(false) first.");
      } else if (session.settings().get(Settings.TRANSACTION_READ_ONLY)
          && !(meant instanceof Statement.RowChange write
              && executor.own().resolve(write.table(), cancellation).isTemporary())) {
        throw new AccioException(ErrorCode.READ_ONLY, "This transaction is read-only.")
            .withHint("Start it with BEGIN READ WRITE.");
      }
    }
    if (!isAboutSession() && !(statement instanceof Statement.Show)) {
      executor.transactions().current().noteQuery();
    }
  }

  private boolean isAboutSession() {
    return statement instanceof Statement.Set
        || statement instanceof Statement.Reset
        || statement instanceof TransactionControl
        || isEmpty();
  }

  /** A statement_timeout that is too short for anything must not keep itself from being changed. */
  private WaitLimit limit(Cancellation cancellation) {
    return new WaitLimit(
        timeout,
        isAboutSession() ? Duration.ZERO : session.settings().get(Settings.STATEMENT_TIMEOUT),
        cancellation);
  }

  private static <T> T located(Script.Step step, Supplier<T> work) {
    try {
      return work.get();
    } catch (AccioException e) {
      throw step.offset() == 0 ? e : step.locate(e);
    }
  }
}
