package io.accio.core.system.scan;

/** What a query needs of each column of a system table. */
public interface Restrictions {
  Restriction on(String column);
}
