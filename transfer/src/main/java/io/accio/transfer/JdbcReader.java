package io.accio.transfer;

import java.sql.Connection;

/** Reads any database through its driver's getters, in one transaction on one connection. */
public final class JdbcReader implements Reader {
  @Override
  public String name() {
    return DEFAULT;
  }

  @Override
  public Transaction open(Connection connection) {
    return new JdbcTransaction(connection);
  }
}
