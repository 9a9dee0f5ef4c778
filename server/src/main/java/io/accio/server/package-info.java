/** Serves one Accio to PostgreSQL's clients. */
@NullMarked
package io.accio.server;

import org.jspecify.annotations.NullMarked;
