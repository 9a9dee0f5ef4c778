/**
 * Holds Accio to its promises under load, under faults and on very large results. Every answer is
 * checked, and what is left behind is counted.
 */
@NullMarked
package io.accio.bench.stress;

import org.jspecify.annotations.NullMarked;
