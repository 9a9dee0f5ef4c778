/** TPC-DS's tables and data. Its queries are not ours to distribute, and are read from a folder. */
@NullMarked
package io.accio.workload.tpcds;

import org.jspecify.annotations.NullMarked;
