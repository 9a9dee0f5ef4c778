package io.accio.catalog;

import io.accio.parse.Privilege;
import java.util.Set;

/**
 * What one user may see and do, at one moment. Names are exact, and views and local tables go by
 * their ids. No answer needs a source, so a true one does not mean that the thing exists.
 */
public interface Rights {
  /** The first user, who may do everything, and as whom embedded sessions run. */
  String FIRST_USER = "accio";

  Rights ALL = new Rights() {};

  default String user() {
    return FIRST_USER;
  }

  default boolean isSuperuser() {
    return true;
  }

  /** Whether the user has any right on the source or in it, and so may know its name. */
  default boolean sees(String source) {
    return true;
  }

  /** Likewise for a schema. */
  default boolean sees(String source, String schema) {
    return true;
  }

  /** Whether the user may read the whole source. */
  default boolean reads(String source) {
    return true;
  }

  /** Whether the user may read every table that the schema has or will have. */
  default boolean reads(String source, String schema) {
    return true;
  }

  /** Whether the user may read the table. One that they may not read is hidden from them. */
  default boolean reads(String source, String schema, String table) {
    return true;
  }

  /** Whether the user may have a source compute one of its own functions, operators or casts. */
  default boolean calls(SourceRoutine routine) {
    return sees(routine) && (routine.immutable() || reads(routine.source()));
  }

  /** A table's row type would show the table. */
  default boolean sees(SourceRoutine routine) {
    return sees(routine.source())
        && routine.rowTypes().stream()
            .allMatch(table -> reads(routine.source(), table.get(0), table.get(1)));
  }

  /** Whether the user may have Accio keep copies of those of a source's tables that they read. */
  default boolean replicates(String source) {
    return true;
  }

  /** Whether the user may make views and local tables, or else temporary tables. */
  default boolean creates(boolean temporary) {
    return true;
  }

  /** Whether the user has any privilege on a view or a local table, and so may know of it. */
  default boolean sees(long object) {
    return true;
  }

  /** Whether the user has a privilege on a view or a local table. */
  default boolean may(Privilege privilege, long object) {
    return true;
  }

  /** Whether the user may do anything with a view or a local table, as its owner may. */
  default boolean owns(long object) {
    return true;
  }

  /** The rights that a view is read with, at this same moment. */
  default Rights ofOwner(long view) {
    return this;
  }

  /** The schemas of a source that the user's grants name, also as those of tables. */
  default Set<String> grantedSchemas(String source) {
    return Set.of();
  }

  /** The tables of a schema that the user's grants name. */
  default Set<String> grantedTables(String source, String schema) {
    return Set.of();
  }
}
