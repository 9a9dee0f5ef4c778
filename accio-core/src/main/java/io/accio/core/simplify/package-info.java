/** Rewrites of a query that hold wherever its operators run. */
@NullMarked
package io.accio.core.simplify;

import org.jspecify.annotations.NullMarked;
