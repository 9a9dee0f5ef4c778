/**
 * The part of a feed that is the same for every database: it gathers decoded changes into
 * transactions, copies tables where they meet the log, and reconnects.
 */
@NullMarked
package io.accio.transfer.feed.pump;

import org.jspecify.annotations.NullMarked;
