package io.accio.engine;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.engine.OpenTransaction.Scope;
import io.accio.parse.TransactionControl;
import io.accio.setting.Settings;

/** Runs BEGIN, COMMIT, ROLLBACK and their kin. */
final class TransactionStatements {
  private TransactionStatements() {}

  static Outcome begin(TransactionControl.Begin begin, StatementContext context) {
    boolean already = isExplicit(context);
    begin.modes().forEach(mode -> SettingStatements.apply(mode, context.executor()));
    context.transactions().widen(Scope.EXPLICIT);
    return already
        ? Outcome.Done.warning(
            begin.command(),
            ErrorCode.IN_TRANSACTION,
            "There is already a transaction in progress.")
        : Outcome.Done.of(begin.command());
  }

  static Outcome setModes(TransactionControl.SetModes set, StatementContext context) {
    set.modes().forEach(mode -> SettingStatements.apply(mode, context.executor()));
    return set.modes().get(0).local()
        ? SettingStatements.doneLocally("SET TRANSACTION", context)
        : Outcome.Done.of("SET");
  }

  static Outcome end(TransactionControl.End end, StatementContext context) {
    Transactions transactions = context.transactions();
    String command = end.commit() ? "COMMIT" : "ROLLBACK";
    boolean explicit = isExplicit(context);
    if (end.chain()) {
      requireExplicit(command + " AND CHAIN", context);
    }
    Settings modes = context.settings();
    if (!end.commit()) {
      transactions.rollback();
    } else if (!transactions.commit(context.cancellation())) {
      command = "ROLLBACK";
    }
    if (end.chain()) {
      transactions.chain(modes);
    }
    return explicit
        ? Outcome.Done.of(command)
        : Outcome.Done.warning(
            command, ErrorCode.NO_TRANSACTION, "There is no transaction in progress.");
  }

  static Outcome savepoint(TransactionControl.Savepoint savepoint, StatementContext context) {
    requireExplicit("SAVEPOINT", context);
    context.transactions().savepoint(savepoint.name().text());
    return Outcome.Done.of("SAVEPOINT");
  }

  static Outcome release(TransactionControl.Release release, StatementContext context) {
    requireExplicit("RELEASE SAVEPOINT", context);
    context.transactions().current().release(release.name().text());
    return Outcome.Done.of("RELEASE");
  }

  static Outcome rollbackTo(TransactionControl.RollbackTo rollback, StatementContext context) {
    requireExplicit("ROLLBACK TO SAVEPOINT", context);
    context.transactions().rollbackTo(rollback.name().text());
    return Outcome.Done.of("ROLLBACK");
  }

  static AccioException noTransaction(String command) {
    return new AccioException(
            ErrorCode.NO_TRANSACTION, command + " can be used only in a transaction.")
        .withHint("Start one with BEGIN.");
  }

  private static void requireExplicit(String command, StatementContext context) {
    if (!isExplicit(context)) {
      throw noTransaction(command);
    }
  }

  private static boolean isExplicit(StatementContext context) {
    return context.transactions().status() != TransactionStatus.IDLE;
  }
}
