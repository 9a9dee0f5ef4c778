/** Draws a plan as EXPLAIN's text and as a page. */
@NullMarked
package io.accio.engine.explain;

import org.jspecify.annotations.NullMarked;
