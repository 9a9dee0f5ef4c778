package io.accio.engine.query;

import io.accio.core.system.scan.TableRows;

/** What the system tables need of the session that reads them. */
public interface QueryingSession {
  TableRows<?> preparedStatements();

  TableRows<?> cursors();

  /** Tells its user that a listing leaves something out. */
  void warn(String message);
}
