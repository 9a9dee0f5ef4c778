package io.accio.engine.store;

import io.accio.engine.delta.Tables;
import java.util.List;

/** Rows in the store that a view can read: a replica, a local table or another view. */
public interface Relation {
  long id();

  /** Empty while a replica has not been loaded. */
  List<Field> columns();

  /** Where the writer finds these of its columns, and their changes. */
  Tables tables(List<String> columns);

  /** About how many rows it has. */
  long rows();

  /**
   * Whether its rows, as the writer sees them, are those of some moment that agrees with the other
   * relations. They need not be recent.
   */
  boolean isSound();

  Health health();
}
