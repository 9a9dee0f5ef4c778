/** The TPC-H workload, with data and query texts from Trino's port of dbgen. */
@NullMarked
package io.accio.workload.tpch;

import org.jspecify.annotations.NullMarked;
