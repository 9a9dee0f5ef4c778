/** Follows MariaDB and MySQL through the row events of their binary log. */
@NullMarked
package io.accio.transfer.feed.mariadb;

import org.jspecify.annotations.NullMarked;
