/** What a process that runs the engine as a server needs of it. */
@NullMarked
package io.accio.engine.admin;

import org.jspecify.annotations.NullMarked;
