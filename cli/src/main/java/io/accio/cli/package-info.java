/** The {@code accio} command. */
@NullMarked
package io.accio.cli;

import org.jspecify.annotations.NullMarked;
