/** Opens the store when it is first needed, and finds the views and tables that a session names. */
@NullMarked
package io.accio.engine.storage;

import org.jspecify.annotations.NullMarked;
