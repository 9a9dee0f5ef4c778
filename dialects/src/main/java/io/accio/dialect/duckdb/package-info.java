/** DuckDB, as the local engine and as a source: its files, catalog and SQL. */
@NullMarked
package io.accio.dialect.duckdb;

import org.jspecify.annotations.NullMarked;
