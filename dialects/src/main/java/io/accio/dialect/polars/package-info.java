/** Polars' SQL context as the engine that finishes a plan. */
@NullMarked
package io.accio.dialect.polars;

import org.jspecify.annotations.NullMarked;
