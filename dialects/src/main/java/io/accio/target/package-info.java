/** The engines that finish a plan, and the tables that they already hold. */
@NullMarked
package io.accio.target;

import org.jspecify.annotations.NullMarked;
