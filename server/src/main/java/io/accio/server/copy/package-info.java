/** Carries the rows of COPY to and from a client, in the text, CSV and binary formats. */
@NullMarked
package io.accio.server.copy;

import org.jspecify.annotations.NullMarked;
