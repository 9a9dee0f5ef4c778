package io.accio.jdbc.internal;

import io.accio.config.ErrorCode;
import io.accio.engine.Session;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/**
 * A savepoint of a connection's transaction. In SQL it goes by its number, as JDBC tells apart two
 * that have one name.
 */
record AccioSavepoint(Session session, int id, @Nullable String name) implements Savepoint {
  /** The savepoint, if it is one of this session's. */
  static AccioSavepoint of(Session session, @Nullable Savepoint given) throws SQLException {
    if (given instanceof AccioSavepoint own && own.session().equals(session)) {
      return own;
    }
    throw new SQLException(
        "This connection has no such savepoint.", ErrorCode.UNKNOWN_SAVEPOINT.sqlState());
  }

  /** Runs a statement that ends with its name, such as RELEASE. */
  AccioSavepoint run(String command) {
    session.execute(command + " jdbc_savepoint_" + id);
    return this;
  }

  @Override
  public int getSavepointId() throws SQLException {
    if (name != null) {
      throw new SQLException("A savepoint with a name has no id.", ErrorCode.WRONG_KIND.sqlState());
    }
    return id;
  }

  @Override
  public String getSavepointName() throws SQLException {
    if (name == null) {
      throw new SQLException(
          "This savepoint has an id, and no name.", ErrorCode.WRONG_KIND.sqlState());
    }
    return name;
  }
}
