package io.accio.store;

import io.accio.catalog.Rights;

/** Keeps track of who owns the views and local tables, by their ids. */
public interface Ownership {
  /** For a store in which all is the first user's. */
  Ownership NONE =
      new Ownership() {
        @Override
        public void assign(long object, Rights creator) {}

        @Override
        public void forget(long object) {}
      };

  /** Is called before the object's creation is committed, so that no crash leaves it ownerless. */
  void assign(long object, Rights creator);

  /** The object has been dropped, or was never made. */
  void forget(long object);
}
