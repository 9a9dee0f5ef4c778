/** What PostgreSQL's grammar says of names, for those who read its SQL and those who write it. */
@NullMarked
package io.accio.grammar;

import org.jspecify.annotations.NullMarked;
