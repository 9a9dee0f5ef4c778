package io.accio.transfer.feed;

import io.accio.source.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a feed starts from.
 *
 * @param owner 1 to 40 lower-case letters and digits, drawn at random for one store and kept with
 *     it. It names what the feed creates in the source.
 * @param durable whether the owner outlives this process, so that resuming is of use to it
 * @param position where the owner's copies stand; null if it has none. If the log no longer reaches
 *     back there, every table is copied again.
 * @param tables those that the position does not cover in just this form are copied first
 */
public record FeedSetup(
    Source source,
    TableReader reader,
    String owner,
    boolean durable,
    @Nullable Position position,
    List<FollowedTable> tables) {

  public FeedSetup {
    if (!owner.matches("[a-z0-9]{1,40}")) {
      throw new IllegalArgumentException("Not an owner's name: " + owner);
    }
    tables = List.copyOf(tables);
  }
}
