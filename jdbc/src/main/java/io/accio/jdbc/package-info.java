/** The JDBC driver for {@code jdbc:accio:} URLs, and its {@code DataSource}. */
@NullMarked
package io.accio.jdbc;

import org.jspecify.annotations.NullMarked;
