/** Any other database that has a JDBC driver. */
@NullMarked
package io.accio.dialect.generic;

import org.jspecify.annotations.NullMarked;
