/** What comes before a session: TLS, the start-up message, and the proof of a password. */
@NullMarked
package io.accio.server.login;

import org.jspecify.annotations.NullMarked;
