/** Finds the parts of a query that a materialized view can answer. */
@NullMarked
package io.accio.core.match;

import org.jspecify.annotations.NullMarked;
