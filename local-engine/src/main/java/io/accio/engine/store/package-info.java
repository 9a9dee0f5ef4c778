/**
 * The DuckDB database that holds replicas, local tables and views. One writer changes it, an {@link
 * io.accio.engine.store.Epoch} at a time, and readers see whole epochs without waiting for it.
 */
@NullMarked
package io.accio.engine.store;

import org.jspecify.annotations.NullMarked;
