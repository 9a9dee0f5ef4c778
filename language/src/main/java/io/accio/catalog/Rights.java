package io.accio.catalog;

import java.util.Set;

/**
 * What one user may see and read of the sources, at one moment. Names are exact. No answer needs a
 * source, so a true one does not mean that the thing exists.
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

  /** The schemas of a source that the user's grants name, also as those of tables. */
  default Set<String> grantedSchemas(String source) {
    return Set.of();
  }

  /** The tables of a schema that the user's grants name. */
  default Set<String> grantedTables(String source, String schema) {
    return Set.of();
  }
}
