package io.accio.core.system.objects;

import io.accio.catalog.CatalogLookup;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the catalog tells of roles and their rights. */
public interface CatalogPrivileges {
  /** The names of the roles, by their oids. */
  Map<Long, String> roles();

  long owner(CatalogRelation table);

  /** Its grants, as values of {@code aclitem}; null if it has none. */
  @Nullable List<String> grants(CatalogRelation table);

  /** Likewise. */
  @Nullable List<String> grants(CatalogSchema schema);

  /** See {@link CatalogLookup#hasPrivilege}. */
  boolean may(@Nullable Long role, String privilege, CatalogRelation table);

  /** Likewise. */
  boolean may(@Nullable Long role, String privilege, CatalogSchema schema);

  /** Likewise for the database. */
  boolean may(@Nullable Long role, String privilege);

  /** Likewise. */
  boolean isMember(@Nullable Long role, long group, String privilege);
}
