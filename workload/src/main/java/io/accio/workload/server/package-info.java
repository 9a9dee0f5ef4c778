/** Throwaway database servers on loopback, and the databases that tests and benchmarks fill. */
@NullMarked
package io.accio.workload.server;

import org.jspecify.annotations.NullMarked;
