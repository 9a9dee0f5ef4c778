/** Spark SQL as a target: what it computes exactly as we do. Nothing here needs Spark itself. */
@NullMarked
package io.accio.dialect.spark;

import org.jspecify.annotations.NullMarked;
