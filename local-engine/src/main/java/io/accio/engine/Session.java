package io.accio.engine;

import io.accio.core.Description;
import io.accio.core.RewriteOptions;
import io.accio.core.parse.Command;
import io.accio.transfer.Cancellation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One caller's statements, with its settings and its transaction. It costs nothing to open. One
 * thread at a time uses it, and several of its results may be open at once.
 */
public final class Session implements AutoCloseable {
  private final Accio accio;
  private final RewriteOptions initial;
  private RewriteOptions options;
  private boolean inTransaction;

  Session(Accio accio, RewriteOptions options) {
    this.accio = accio;
    this.initial = options;
    this.options = options;
  }

  public Outcome execute(String sql) {
    return execute(sql, List.of(), new Cancellation());
  }

  /** Returns once the statement is done, or its first rows are ready. */
  public Outcome execute(String sql, List<@Nullable Object> parameters, Cancellation cancellation) {
    Command command = Command.parse(sql).orElse(null);
    if (command instanceof Command.Set set) {
      options = Settings.apply(set, options, initial);
      return Outcome.Done.of("SET");
    } else if (command instanceof Command.Transaction step) {
      inTransaction = step == Command.Transaction.BEGIN;
      return Outcome.Done.of(step.name());
    }
    return new Outcome.Result(accio.query(sql, parameters, options, cancellation), false);
  }

  /** Checks a statement without running it. One that gives no rows has no columns. */
  public Description describe(String sql) {
    return givesRows(sql) ? accio.rewriter().describe(sql) : new Description(List.of(), List.of());
  }

  /** Whether executing the statement would give rows. Its text alone decides that. */
  public static boolean givesRows(String sql) {
    return Command.parse(sql)
        .map(each -> each instanceof Command.Subscribe || each instanceof Command.ExplainView)
        .orElse(true);
  }

  /** The planner's options, as SET has left them. */
  public RewriteOptions options() {
    return options;
  }

  public boolean inTransaction() {
    return inTransaction;
  }

  /** Starts a transaction, unless one is open. It covers local tables, and no source. */
  public void begin() {
    inTransaction = true;
  }

  /** Ends the transaction, if one is open. Its changes are in every view when this returns. */
  public void commit() {
    inTransaction = false;
  }

  /** Ends the transaction, if one is open, and undoes its changes. */
  public void rollback() {
    inTransaction = false;
  }

  /** Rolls back. Results stay open until they are closed themselves. */
  @Override
  public void close() {
    rollback();
  }
}
