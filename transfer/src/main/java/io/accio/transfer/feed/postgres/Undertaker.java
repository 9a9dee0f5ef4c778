package io.accio.transfer.feed.postgres;

import com.google.common.util.concurrent.Uninterruptibles;
import io.accio.transfer.Cancellation;
import io.accio.transfer.feed.FeedSetup;
import io.accio.transfer.feed.pump.Control;
import io.accio.transfer.feed.pump.Pump;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * Has the server itself drop our publication once our temporary slot has gone, which it does even
 * after this process has been killed. PostgreSQL has no temporary publication, and one that is left
 * behind makes a table's updates fail as soon as the table loses its key. But a server finishes a
 * statement whether or not its client is still there.
 */
final class Undertaker implements AutoCloseable {
  private static final List<String> SETUP =
      List.of(
          "SET default_transaction_read_only = off",
          "SET default_transaction_isolation = 'read committed'",
          "SET synchronous_commit = local",
          "SET statement_timeout = 0",
          "SET lock_timeout = 0",
          // Each of these could make the server notice that we have gone.
          "SET client_connection_check_interval = 0",
          "SET client_min_messages = error");

  /** It commits at each glance, as an old snapshot would hold up VACUUM. */
  private static final String WATCH =
      """
      DO $$ -- Accio drops its publication here when its temporary replication slot goes.
      BEGIN
        WHILE EXISTS (SELECT FROM pg_replication_slots WHERE temporary AND active_pid = %s) LOOP
          COMMIT;
          PERFORM pg_sleep(0.1);
        END LOOP;
        IF EXISTS (SELECT FROM pg_publication WHERE oid = %s) THEN
          DROP PUBLICATION IF EXISTS %s;
        END IF;
        COMMIT;
      END $$""";

  private static final Duration FAREWELL = Duration.ofSeconds(1);
  private static final Duration PAUSE = Duration.ofMillis(500);

  /** A server that refuses the statement at once would otherwise fill its log with that. */
  private static final Duration PAUSE_IF_REFUSED = Duration.ofSeconds(60);

  private static final String NO_PRIVILEGE_OR_LANGUAGE = "42";

  private final Control control;
  private final Thread thread;

  /**
   * Starts to watch.
   *
   * @param holder the server's process that has made the slot
   */
  Undertaker(FeedSetup setup, Publication publication, int holder, Cancellation stop) {
    String watch = WATCH.formatted(holder, publication.oid(), publication.name());
    this.control = new Control(setup.source(), SETUP);
    this.thread = Pump.thread("log-undertaker", setup, () -> keepRunning(watch, stop));
    thread.start();
  }

  /** Call it once the session has been stopped. A statement that has not ended by then goes on. */
  @Override
  public void close() {
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread, FAREWELL);
    control.close();
    Uninterruptibles.joinUninterruptibly(thread);
  }

  /** Somebody may cancel so long a statement, which is no reason to copy every table again. */
  private void keepRunning(String watch, Cancellation stop) {
    try {
      while (stop.reason() == null) {
        try {
          await(watch);
          return;
        } catch (SQLException e) {
          boolean refused = String.valueOf(e.getSQLState()).startsWith(NO_PRIVILEGE_OR_LANGUAGE);
          Thread.sleep((refused ? PAUSE_IF_REFUSED : PAUSE).toMillis());
        }
      }
    } catch (InterruptedException ignored) {
      // The session has ended, and drops the publication itself.
    }
  }

  private void await(String watch) throws SQLException {
    control.run(
        connection -> {
          connection.setNetworkTimeout(Runnable::run, 0);
          Control.execute(connection, List.of(watch));
          return true;
        });
  }
}
