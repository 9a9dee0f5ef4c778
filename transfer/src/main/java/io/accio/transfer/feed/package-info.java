/**
 * Follows a source's log: a {@link io.accio.transfer.feed.Feed} turns it into transactions that
 * keep copies of tables exact.
 */
@NullMarked
package io.accio.transfer.feed;

import org.jspecify.annotations.NullMarked;
