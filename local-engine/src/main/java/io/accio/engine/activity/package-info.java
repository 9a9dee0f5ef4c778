/** Who is connected and what runs: the sessions, their queries, and the means to stop them. */
@NullMarked
package io.accio.engine.activity;

import org.jspecify.annotations.NullMarked;
