/**
 * The messages of PostgreSQL's wire protocol, and a blocking stream of them over a Netty channel.
 */
@NullMarked
package io.accio.server.protocol;

import org.jspecify.annotations.NullMarked;
