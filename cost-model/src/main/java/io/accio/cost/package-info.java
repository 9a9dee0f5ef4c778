/** Estimates of how many rows a query gives and what the work costs. */
@NullMarked
package io.accio.cost;

import org.jspecify.annotations.NullMarked;
