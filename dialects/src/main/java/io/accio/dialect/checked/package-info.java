/**
 * What ClickHouse's and Polars' allow-lists share. Both wrap around, round or give NULL where
 * PostgreSQL fails, so our arithmetic is built from a few primitives with checks between them.
 */
@NullMarked
package io.accio.dialect.checked;

import org.jspecify.annotations.NullMarked;
