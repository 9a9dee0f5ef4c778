package io.accio.server.protocol;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;

/** A prepared statement now gives other columns than the client has been told. */
public final class ResultTypeChangedException extends AccioException {
  /** Drivers know the error by this name of PostgreSQL's, and then prepare the statement again. */
  static final String ROUTINE = "RevalidateCachedQuery";

  private static final long serialVersionUID = 1L;

  public ResultTypeChangedException() {
    super(
        new AccioException(ErrorCode.UNSUPPORTED, "cached plan must not change result type")
            .withHint("A table has changed since the statement was prepared. Prepare it again."));
  }
}
