/**
 * The schemas, relations, types and functions that the catalog lists, with their oids. They are
 * read from the sources only when a statement needs them.
 */
@NullMarked
package io.accio.core.system.objects;

import org.jspecify.annotations.NullMarked;
