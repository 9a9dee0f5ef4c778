package io.accio.transfer.feed;

/** Whether a table can be followed through its source's log. */
public sealed interface Verdict {
  record Followable(FollowedTable table) implements Verdict {}

  /**
   * The table must be refreshed by comparison.
   *
   * @param reason sentences for a user, with the remedy where there is one
   */
  record Refused(String reason) implements Verdict {}
}
