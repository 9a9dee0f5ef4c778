/** Reads and checks configuration files, and defines the error that every module reports. */
@NullMarked
package io.accio.config;

import org.jspecify.annotations.NullMarked;
