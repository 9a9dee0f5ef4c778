/** The tables of {@code pg_catalog} and {@code information_schema}, and other system tables. */
@NullMarked
package io.accio.core.system;

import org.jspecify.annotations.NullMarked;
