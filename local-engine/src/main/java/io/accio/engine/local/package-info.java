/** The embedded DuckDB, and the way of Arrow batches into and out of it. No part of the API. */
@NullMarked
package io.accio.engine.local;

import org.jspecify.annotations.NullMarked;
