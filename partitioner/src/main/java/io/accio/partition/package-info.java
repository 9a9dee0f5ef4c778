/** Splits of a large read into parts that run at once. */
@NullMarked
package io.accio.partition;

import org.jspecify.annotations.NullMarked;
