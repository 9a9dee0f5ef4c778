/**
 * Resolves names and types by PostgreSQL's rules, turning a syntax tree into relational algebra.
 */
@NullMarked
package io.accio.core.bind;

import org.jspecify.annotations.NullMarked;
