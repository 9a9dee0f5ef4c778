/** Follows PostgreSQL through logical replication and its {@code pgoutput} plug-in. */
@NullMarked
package io.accio.transfer.feed.postgres;

import org.jspecify.annotations.NullMarked;
