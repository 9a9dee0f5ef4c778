/** The functions and operators on strings, dates, JSON and arrays, and mathematics, in Java. */
@NullMarked
package io.accio.function.library;

import org.jspecify.annotations.NullMarked;
