package io.accio.transfer;

import io.accio.source.Source;
import java.sql.Connection;
import java.util.List;

/** The connection whose snapshot a query's reading of one source has, and the way to read on it. */
record FirstConnection(Connection connection, Reader reader) {
  /** Where queries get theirs. */
  @FunctionalInterface
  interface Lender {
    /** Waits for one. Closing its connection gives it back. */
    FirstConnection lend(Source source, Reader reader, List<Fetch> fetches, Cancellation stop);
  }

  /** Gives each query a snapshot of its own. */
  static final Lender FROM_POOL =
      (source, reader, fetches, stop) ->
          new FirstConnection(stop.interruptibly(source::detachedConnection), reader);

  /** For a transaction that has been opened already. */
  static FirstConnection of(Connection connection, Reader.Transaction transaction) {
    return new FirstConnection(
        connection,
        new Reader() {
          @Override
          public String name() {
            return DEFAULT;
          }

          @Override
          public Transaction open(Connection unused) {
            return transaction;
          }
        });
  }
}
