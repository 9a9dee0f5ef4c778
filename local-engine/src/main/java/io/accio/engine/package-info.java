/** The API for running queries: it fetches a plan's pushdowns and finishes the query in DuckDB. */
@NullMarked
package io.accio.engine;

import org.jspecify.annotations.NullMarked;
