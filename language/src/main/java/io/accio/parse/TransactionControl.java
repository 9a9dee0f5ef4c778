package io.accio.parse;

import java.util.List;

/** A statement that starts, changes or ends a transaction. Its modes are settings. */
public sealed interface TransactionControl extends Statement {
  /** One that may run in a transaction that has failed. */
  sealed interface Exit extends TransactionControl {}

  /** BEGIN or START TRANSACTION, which {@code command} tells apart. */
  record Begin(String command, List<Statement.Set> modes) implements TransactionControl {}

  /** SET TRANSACTION, or SET SESSION CHARACTERISTICS. */
  record SetModes(List<Statement.Set> modes) implements TransactionControl {}

  /** COMMIT or ROLLBACK, which with AND CHAIN starts another transaction like the last. */
  record End(boolean commit, boolean chain) implements Exit {}

  /** SAVEPOINT. */
  record Savepoint(Name name) implements TransactionControl {}

  /** RELEASE SAVEPOINT. */
  record Release(Name name) implements TransactionControl {}

  /** ROLLBACK TO SAVEPOINT. */
  record RollbackTo(Name name) implements Exit {}
}
