/** Reads sources into Arrow batches, in parallel and in one snapshot a source. */
@NullMarked
package io.accio.transfer;

import org.jspecify.annotations.NullMarked;
