/** The Join Order Benchmark: its tables, and IMDb's data or generated data of that shape. */
@NullMarked
package io.accio.workload.job;

import org.jspecify.annotations.NullMarked;
