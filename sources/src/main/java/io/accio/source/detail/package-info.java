/**
 * All that a source declares about its tables, for {@code pg_catalog} to show. Planning uses none
 * of it.
 */
@NullMarked
package io.accio.source.detail;

import org.jspecify.annotations.NullMarked;
