package io.accio.core.system.objects;

import io.accio.catalog.Table;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.source.detail.TableDetails;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The session that a statement reads the catalog in. */
public interface CatalogViewer {
  /** The oid of the first user, who owns all that no one else does. */
  long FIRST_USER = 10;

  /** With the session's search path and rights. */
  FederatedCatalog catalog();

  /**
   * The views and tables that the user sees in {@code public} or in {@code pg_temp}, by their ids.
   */
  Map<Long, TableDetails> ownTables(String schema);

  /** The system tables that the store gives, and that so have no {@link SystemRelation}. */
  List<Table> statusTables();

  CatalogPrivileges privileges();

  /** Tells the user what a listing has had to leave out. */
  void warn(String message);

  /** Does work that may wait for a source, unless the statement is cancelled. */
  <T> T interruptibly(Supplier<T> work);
}
