package io.accio.transfer.feed;

/**
 * A source's log, being followed. It reconnects, and copies tables again, by itself. Any thread may
 * call it, and no method but {@link #close} waits for the listener.
 */
public interface Feed extends AutoCloseable {
  /**
   * Adds a table, or changes its columns. The listener's next word on it in this form is {@link
   * FeedListener#copy} or {@link FeedListener#lose}; until then an earlier form is kept current.
   */
  void follow(FollowedTable table);

  /** Stops following a table. The listener may hear of it up to its next commit. */
  void unfollow(FollowedTable table);

  /**
   * Asks the source where its log ends, in one round trip. Copies hold all that was committed
   * before this call once their position {@linkplain Position#hasReached has reached} the answer,
   * and the listener is given such a position promptly, even if no followed table has changed.
   *
   * @throws io.accio.config.AccioException if the source cannot be reached
   */
  Position current();

  /**
   * Lets the source forget its log up to a position, which the owner must have stored for good.
   * Idle positions need this too, every few seconds, or the log piles up until the feed gives it up
   * and copies every table again.
   */
  void acknowledge(Position stored);

  /**
   * Stops, interrupting the listener if it is waiting. Once this returns the listener hears no
   * more, and must itself discard a transaction that has not ended.
   */
  @Override
  void close();
}
