package io.accio.engine;

import static java.util.Objects.requireNonNull;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.OpenTransaction.Scope;
import io.accio.setting.Settings;
import io.accio.store.view.SchemaChanges;
import io.accio.transfer.Cancellation;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts and ends one session's transactions. Only the thread whose turn it is may change them.
 *
 * <p>Under PostgreSQL's rules, an error fails the transaction, a rollback also undoes SET, and an
 * implicit transaction lasts until {@link #sync}. Otherwise it ends with its statement.
 */
final class Transactions {
  private final SessionSettings settings;
  private final Cursors cursors;
  private volatile @Nullable OpenTransaction open;
  private volatile boolean postgresRules;
  private volatile boolean autoCommit = true;
  private boolean commitAtOnce;

  Transactions(SessionSettings settings, Cursors cursors) {
    this.settings = settings;
    this.cursors = cursors;
  }

  void usePostgresRules() {
    postgresRules = true;
  }

  boolean hasPostgresRules() {
    return postgresRules;
  }

  boolean isAutoCommit() {
    return autoCommit;
  }

  void setAutoCommit(boolean autoCommit) {
    this.autoCommit = autoCommit;
  }

  TransactionStatus status() {
    OpenTransaction now = open;
    if (now == null || now.scope() != Scope.EXPLICIT) {
      return TransactionStatus.IDLE;
    }
    return now.hasFailed() ? TransactionStatus.FAILED : TransactionStatus.OPEN;
  }

  /** The one that the running statement is in. */
  OpenTransaction current() {
    return requireNonNull(open);
  }

  Optional<OpenTransaction> ifOpen() {
    return Optional.ofNullable(open);
  }

  SchemaChanges schema() {
    OpenTransaction now = open;
    return now == null ? SchemaChanges.NONE : now.schema();
  }

  /** Does work in the open transaction, or else in a new one of at least this scope. */
  <T> T run(Scope scope, Cancellation cancellation, Supplier<T> work) {
    boolean own = open == null && !postgresRules;
    widen(scope);
    commitAtOnce = false;
    boolean done = false;
    try {
      T result = work.get();
      done = true;
      if (own || commitAtOnce) {
        sync(cancellation);
      }
      return result;
    } finally {
      if (!done && own && status() == TransactionStatus.IDLE) {
        rollback();
      }
    }
  }

  /** Has a transaction open, of at least this scope. */
  void widen(Scope scope) {
    if (open == null) {
      open = new OpenTransaction(settings.state(), cursors.opened());
    }
    if (scope.compareTo(current().scope()) > 0) {
      current().setScope(scope);
    }
  }

  /** Undoes the open transaction. Its statements, and its COMMIT, then fail with the reason. */
  void expire(AccioException reason) {
    current().expire(reason);
    undo();
  }

  void requireNotFailed() {
    ifOpen().ifPresent(OpenTransaction::requireNotExpired);
    if (status() == TransactionStatus.FAILED) {
      throw new AccioException(
              ErrorCode.FAILED_TRANSACTION,
              "The transaction has failed, and runs no more statements.")
          .withHint("ROLLBACK ends it, and ROLLBACK TO SAVEPOINT lets it go on.");
    }
  }

  /** For a statement that cannot be rolled back. It must be alone, and is committed at once. */
  void requireNoBlock(String command) {
    if (current().isBlock() || current().hasChanges()) {
      throw new AccioException(ErrorCode.IN_TRANSACTION, command + " cannot be rolled back.")
          .withHint("Run it by itself, outside a transaction, in auto-commit mode.");
    }
    commitAtOnce = true;
  }

  /** Commits, unless the transaction is an explicit one. */
  void sync(Cancellation cancellation) {
    if (status() == TransactionStatus.IDLE) {
      commit(cancellation);
    }
  }

  /**
   * After an error. What it cannot keep is let go at once, so that it holds up no other session.
   */
  void fail() {
    if (status() == TransactionStatus.IDLE) {
      rollback();
    } else if (!current().hasFailed()) {
      current().setFailed(true);
      Settings modes = settings.current().settings();
      undo();
      settings.takeModes(modes);
    }
  }

  /** Ends the transaction whatever happens, and tells whether it was committed. */
  boolean commit(Cancellation cancellation) {
    OpenTransaction ending = open;
    boolean committed = false;
    try {
      ifOpen().ifPresent(OpenTransaction::requireNotExpired);
      if (ending != null && !ending.hasFailed()) {
        ending.commit(settings.current().user(), cancellation);
        committed = true;
      }
      return committed;
    } finally {
      end(committed);
    }
  }

  void rollback() {
    end(false);
  }

  /** Starts an explicit transaction with the modes that these settings have. */
  void chain(Settings modes) {
    widen(Scope.EXPLICIT);
    settings.takeModes(modes);
  }

  void savepoint(String name) {
    current().savepoint(name, settings.state(), cursors.opened());
  }

  void rollbackTo(String name) {
    current().requireNotExpired();
    current().releaseAfter(name);
    // If it cannot be undone, nothing may be committed.
    current().setFailed(true);
    undo();
    current().setFailed(false);
  }

  private void undo() {
    OpenTransaction.Mark mark = current().mark();
    cursors.closeSince(mark.cursors());
    if (postgresRules) {
      settings.restore(mark.settings());
    } else {
      settings.restoreLocal(mark.settings());
    }
    current().undo();
  }

  private void end(boolean committed) {
    try (OpenTransaction ending = open) {
      cursors.closeUnlessHeld();
      if (ending != null && !committed) {
        ending.releaseAll();
        undo();
      }
    } finally {
      open = null;
      settings.endTransaction();
    }
  }
}
