/** PostgreSQL: its sessions, catalog and SQL. */
@NullMarked
package io.accio.dialect.postgres;

import org.jspecify.annotations.NullMarked;
