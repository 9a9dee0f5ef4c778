/** The plug-in interface through which Accio knows a kind of database. */
@NullMarked
package io.accio.dialect;

import org.jspecify.annotations.NullMarked;
