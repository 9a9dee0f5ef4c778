package io.accio.engine;

import io.accio.parse.Copy;
import java.util.function.Supplier;

/** The other end of a session's COPY statements. Each method is called within its statement. */
public interface CopyClient {
  /**
   * Sends the rows of a query.
   *
   * @param query starts it, so that a bad option can be refused first
   * @return how many rows it has sent
   */
  long send(Copy.To copy, Supplier<Outcome.Result> query);

  /** Gives all of the client's rows to the loader. If it throws, none of them is stored. */
  void receive(Copy.From copy, RowLoader rows);
}
