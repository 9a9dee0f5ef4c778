/**
 * The objects behind the JDBC interfaces. Not an API: in the all-in-one jar this package lives in a
 * private class loader.
 */
@NullMarked
package io.accio.jdbc.internal;

import org.jspecify.annotations.NullMarked;
