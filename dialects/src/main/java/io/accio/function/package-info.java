/** The functions, operators and aggregates of Accio's SQL, and their result types. */
@NullMarked
package io.accio.function;

import org.jspecify.annotations.NullMarked;
