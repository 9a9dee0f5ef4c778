/** Computes the rows of system tables, and only those that a query can use. */
@NullMarked
package io.accio.core.system.scan;

import org.jspecify.annotations.NullMarked;
