/** Writes relational algebra as readable SQL, as far as a dialect's allow-list goes. */
@NullMarked
package io.accio.sql;

import org.jspecify.annotations.NullMarked;
