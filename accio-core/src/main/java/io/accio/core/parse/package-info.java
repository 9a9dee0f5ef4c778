/** Parses PostgreSQL's SELECT statement into a syntax tree. */
@NullMarked
package io.accio.core.parse;

import org.jspecify.annotations.NullMarked;
