/** Users and roles, their grants, and the owners of views and local tables. */
@NullMarked
package io.accio.store.access;

import org.jspecify.annotations.NullMarked;
