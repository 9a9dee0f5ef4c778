/** Writes and reads values in the text and binary formats of PostgreSQL's protocol. */
@NullMarked
package io.accio.server.format;

import org.jspecify.annotations.NullMarked;
