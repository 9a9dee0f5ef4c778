package io.accio.engine;

/** Where a session stands between statements. */
public enum TransactionStatus {
  /** No BEGIN is in force. */
  IDLE,
  OPEN,
  /** A statement has failed, and no other runs until there is a rollback. */
  FAILED
}
