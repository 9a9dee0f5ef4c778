/** Benchmark workloads: their tables and queries, where the tables go, and how answers compare. */
@NullMarked
package io.accio.workload;

import org.jspecify.annotations.NullMarked;
