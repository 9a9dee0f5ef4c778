/** Decides which operators run in which source, and what keys one fetch passes to another. */
@NullMarked
package io.accio.core.place;

import org.jspecify.annotations.NullMarked;
