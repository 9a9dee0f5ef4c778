package io.accio.store;

import io.accio.catalog.Table;
import io.accio.parse.Statement;
import java.util.Map;

/** What a {@link Namespace} holds: a local table, a view or a materialized view. */
public interface SchemaObject {
  long id();

  String name();

  /** Its name in messages, which for a draft is the one that it was created with. */
  default String label() {
    return Namespace.intendedName(name());
  }

  Statement.Kind kind();

  /** As listings show it, with no source. */
  Table describe();

  /** Drops its tables and its definition. */
  void drop(Epoch epoch);

  /**
   * Changes the names in its definition: its own, and those of what its query reads.
   *
   * @param renames the new name for each old one that changes
   */
  void rename(Epoch epoch, Map<String, String> renames);

  /** Whether its own query names the other. */
  default boolean reads(SchemaObject other) {
    return false;
  }
}
