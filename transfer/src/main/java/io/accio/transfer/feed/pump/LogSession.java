package io.accio.transfer.feed.pump;

import io.accio.transfer.feed.FollowedTable;
import io.accio.transfer.feed.Position;
import java.sql.SQLException;
import java.util.Optional;

/**
 * One connection's reading of a log. Only {@link #acknowledge} is called from other threads than
 * the pump's. An {@link io.accio.config.AccioException} from a method that is about one table means
 * that the table cannot be followed.
 */
public interface LogSession extends AutoCloseable {
  /** Why the session could not start from the position that it was given, if it could not. */
  Optional<String> gap();

  /** Passes what one message from the inbox says to the tracks that it concerns. */
  void decode(byte[] message) throws SQLException;

  /** Whether the messages so far end inside a transaction of the source. */
  boolean inTransaction();

  /** How far the whole transactions so far reach. */
  long offset();

  /** The position at {@link #offset}, with the marks of the log itself. */
  Position position();

  /** Takes up a table without a copy, if its mark is still this one. */
  boolean resume(Track track, String mark) throws SQLException;

  /**
   * Takes the next step toward a log that carries all of the table's changes.
   *
   * @return whether {@link #copy} may be called; if not, this is called again shortly
   */
  boolean prepare(FollowedTable table) throws SQLException;

  /**
   * Has the track {@linkplain Track#copy copy} its table, and from then on gives it such changes
   * that it is exact at any position past the log's {@linkplain Log#end end} after this call.
   */
  void copy(Track track) throws SQLException, InterruptedException;

  void drop(FollowedTable table) throws SQLException;

  /** Has those tables {@linkplain Track#reload reloaded} that changed with no word in the log. */
  default void verify() throws SQLException {}

  /** Makes the source send its log up to an offset, which it seems in no hurry to do. */
  default void hurry(long offset) throws SQLException {}

  default void acknowledge(Position stored) {}

  @Override
  void close();
}
