/** The benchmark harness: times Accio beside its peers on real servers, and checks each answer. */
@NullMarked
package io.accio.bench;

import org.jspecify.annotations.NullMarked;
