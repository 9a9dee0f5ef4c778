/** ClickHouse as the engine that finishes a plan. */
@NullMarked
package io.accio.dialect.clickhouse;

import org.jspecify.annotations.NullMarked;
