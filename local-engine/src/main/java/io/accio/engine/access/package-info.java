/**
 * A session's user: the password, the rights that its queries rely on, and its changes to rights.
 */
@NullMarked
package io.accio.engine.access;

import org.jspecify.annotations.NullMarked;
