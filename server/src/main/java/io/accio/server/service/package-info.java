/** The server as a process that runs for months: its start, reloads, query log and metrics. */
@NullMarked
package io.accio.server.service;

import org.jspecify.annotations.NullMarked;
