/** The rewriting API: SQL over several sources in, a plan of plain SQL queries out. */
@NullMarked
package io.accio.core;

import org.jspecify.annotations.NullMarked;
