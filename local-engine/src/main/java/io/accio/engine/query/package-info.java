/**
 * The attempts to plan and run one query, and what each sees of Accio's own and the system's
 * tables.
 */
@NullMarked
package io.accio.engine.query;

import org.jspecify.annotations.NullMarked;
