package io.accio.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The objects of {@code pg_catalog} as one statement sees them, for the functions that take their
 * names or oids. It asks a source only for what is looked up, and any thread may use it.
 *
 * <p>A method gives null where nothing that the statement's user sees has the name or the oid.
 */
public interface CatalogLookup {
  /** The one database that clients see. */
  String DATABASE = "accio";

  long DATABASE_OID = 5;

  /** What a name or an oid stands for. */
  enum ObjectKind {
    RELATION,
    SCHEMA,
    TYPE,
    FUNCTION,
    ROLE,
    COLLATION
  }

  /** The lookup that a builtin was given the handle of. */
  static CatalogLookup of(String handle) {
    return CatalogHandles.lookup(handle);
  }

  /** Stands for this lookup in a query's SQL, for as long as the query's result is open. */
  default String handle() {
    return CatalogHandles.of(this);
  }

  /**
   * Takes a name as it is written in SQL, perhaps with its schema. A type is one of a source's own.
   */
  @Nullable Long oid(ObjectKind kind, String name);

  /** As it is written in SQL, with its schema unless the search path finds it. */
  @Nullable String name(ObjectKind kind, long oid);

  /** Whether its name alone finds it. */
  @Nullable Boolean isVisible(ObjectKind kind, long oid);

  /** The schemas of the search path that exist, perhaps with those that are searched unasked. */
  List<String> searchPath(boolean implicit);

  @Nullable List<String> columnNames(long relation);

  /** The statement that would create the index, or for a position from 1 only that column. */
  @Nullable String indexDefinition(long index, int column);

  @Nullable String constraintDefinition(long constraint);

  @Nullable String viewDefinition(long view);

  /** The comment on a relation, or for a position from 1 on that column. */
  @Nullable String comment(long relation, int column);

  @Nullable String functionArguments(long function);

  @Nullable String functionResult(long function);

  /** The bytes that a table or an index takes in its source, if that says. */
  @Nullable Long size(long relation);

  /** Likewise for all of a table's indexes. */
  @Nullable Long indexesSize(long relation);

  /**
   * Whether a role has a privilege on an object that exists, or is a member of another.
   *
   * @param role null for the statement's user, and 0 for PUBLIC
   * @param privilege in upper case, such as {@code SELECT} or {@code SELECT WITH GRANT OPTION}
   */
  boolean hasPrivilege(@Nullable Long role, ObjectKind kind, long oid, String privilege);

  /** Likewise for the one database. */
  boolean hasDatabasePrivilege(@Nullable Long role, String privilege);
}
