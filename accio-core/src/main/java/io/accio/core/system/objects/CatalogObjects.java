package io.accio.core.system.objects;

/** All that one statement sees of the catalog. Only one thread may use it at a time. */
public record CatalogObjects(
    CatalogViewer viewer,
    CatalogSchemas schemas,
    CatalogRelations relations,
    CatalogTypeList types,
    CatalogFunctionList functions) {
  /** Lower oids are the same in every PostgreSQL. */
  static final long FIRST_USER_OID = 16_384;

  public static final long CATALOG_SCHEMA = 11;

  /** Asks no source. */
  public static CatalogObjects of(CatalogCache cache, CatalogViewer viewer) {
    SourceRequests requests = new SourceRequests(cache, viewer);
    CatalogSchemas schemas = new CatalogSchemas(cache, viewer, requests);
    return new CatalogObjects(
        viewer,
        schemas,
        new CatalogRelations(cache.oids(), schemas, requests),
        new CatalogTypeList(cache, schemas, requests, viewer.catalog()),
        cache.functions());
  }
}
