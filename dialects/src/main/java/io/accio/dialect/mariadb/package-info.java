/** MariaDB and MySQL: their sessions, catalog and SQL. */
@NullMarked
package io.accio.dialect.mariadb;

import org.jspecify.annotations.NullMarked;
