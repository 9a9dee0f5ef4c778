package io.accio.core.system.objects;

import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.catalog.SourceSchema;
import io.accio.core.system.scan.Restriction;
import io.accio.parse.Name;
import io.accio.setting.SearchPath;
import io.accio.source.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The schemas that one statement sees. Only the sources that may have a wanted one are asked. */
public final class CatalogSchemas {
  private final CatalogCache cache;
  private final SourceRequests requests;
  private final FederatedCatalog catalog;
  private final Map<String, CatalogSchema> own = new LinkedHashMap<>();
  private final Map<List<String>, CatalogSchema> remote = new HashMap<>();
  private final Map<String, Optional<CatalogSchema>> onPath = new HashMap<>();

  CatalogSchemas(CatalogCache cache, CatalogViewer viewer, SourceRequests requests) {
    this.cache = cache;
    this.requests = requests;
    this.catalog = viewer.catalog();
    Stream.concat(
            SearchPath.SYSTEM_SCHEMAS.stream(), Stream.of(SearchPath.PUBLIC, SearchPath.TEMPORARY))
        .filter(name -> !catalog.isSource(new Name(name, false, 0)))
        .forEach(name -> own.put(name, new OwnSchema(cache.oids(), name, viewer)));
  }

  /**
   * Those whose names and oids may pass. A source that is down fails the statement if nothing else
   * is asked for, and is otherwise left out.
   */
  public List<CatalogSchema> matching(Restriction names, Restriction oids) {
    Predicate<CatalogSchema> passes =
        schema -> names.accepts(schema.name()) && oids.accepts(Long.toString(schema.oid()));
    List<CatalogSchema> found = new ArrayList<>(own().stream().filter(passes).toList());
    List<Source> sources =
        sources(oids).stream()
            .filter(each -> names.accepts(each.name()) || names.mayStartWith(each.name() + "."))
            .toList();
    Map<Source, SourceRequests.Schemas> answers =
        found.isEmpty() && sources.size() == 1
            ? Map.of(sources.get(0), requests.schemas(sources.get(0)))
            : requests.schemas(sources);
    answers.forEach((source, all) -> of(source, all).filter(passes).forEach(found::add));
    return found;
  }

  /** By any name that a query may give it. Fails if its source does. */
  public Optional<CatalogSchema> named(String name) {
    return own(name)
        .or(() -> sourceSchema(name).flatMap(it -> in(it, requests.schemas(it.source()))));
  }

  /** Those that are searched, in order. A source is asked only once the stream has come to it. */
  public Stream<CatalogSchema> searched() {
    return catalog.path().searched().stream().flatMap(entry -> onPath(entry).stream());
  }

  /** Whether the search path has it. That asks no other source than its own. */
  public boolean isSearched(CatalogSchema schema) {
    return catalog.path().searched().stream()
        .filter(
            entry ->
                own.containsKey(entry)
                    || sourceSchema(entry)
                        .filter(it -> it.source().name().equals(schema.sourceName()))
                        .isPresent())
        .anyMatch(entry -> onPath(entry).equals(Optional.of(schema)));
  }

  /** The names of those on the search path that exist. A source's default schema is taken to. */
  public List<String> path(boolean implicit) {
    return (implicit ? catalog.path().searched() : catalog.path().schemas())
        .stream()
            .flatMap(
                entry ->
                    sourceSchema(entry)
                        .filter(schema -> schema.schema() == null)
                        .map(schema -> schema.source().name())
                        .or(() -> onPath(entry).map(CatalogSchema::name))
                        .stream())
            .distinct()
            .toList();
  }

  /** The sources that the user sees, and whose objects may have one of these oids. */
  List<Source> sources(Restriction oids) {
    Optional<List<Long>> known = oids.oids();
    return catalog.sources().names().stream()
        .filter(catalog.rights()::sees)
        .filter(name -> known.isEmpty() || known.get().stream().anyMatch(oid -> mayBeOf(name, oid)))
        .flatMap(name -> catalog.sources().find(name).stream())
        .toList();
  }

  /** Those of a source that answers. */
  List<CatalogSchema> of(Source source) {
    return requests.schemas(List.of(source)).values().stream()
        .flatMap(all -> of(source, all))
        .toList();
  }

  /** The schema that an object is in, if the user sees that. It may no longer exist. */
  Optional<CatalogSchema> of(ObjectKey key) {
    return key.source().isEmpty()
        ? Optional.ofNullable(own.get(key.schema()))
        : catalog.sources().find(key.source()).flatMap(source -> remote(source, key.schema()));
  }

  /** As in PostgreSQL, the temporary schema comes with the first temporary table. */
  List<CatalogSchema> own() {
    return own.keySet().stream().flatMap(name -> own(name).stream()).toList();
  }

  private Optional<CatalogSchema> own(String name) {
    return Optional.ofNullable(own.get(name))
        .filter(schema -> !name.equals(SearchPath.TEMPORARY) || !schema.entries().isEmpty());
  }

  private boolean mayBeOf(String source, long oid) {
    return OidRegistry.mayBeOf(source, oid)
        && cache.oids().key(oid).map(key -> key.source().equals(source)).orElse(true);
  }

  private Optional<CatalogSchema> onPath(String entry) {
    return onPath.computeIfAbsent(
        entry,
        name ->
            own(name)
                .or(
                    () ->
                        sourceSchema(name)
                            .flatMap(
                                schema ->
                                    requests.schemas(List.of(schema.source())).values().stream()
                                        .findFirst()
                                        .flatMap(all -> in(schema, all)))));
  }

  private Optional<SourceSchema> sourceSchema(String name) {
    return SourceSchema.named(name, catalog.sources())
        .filter(schema -> catalog.rights().sees(schema.source().name()));
  }

  private Optional<CatalogSchema> in(SourceSchema schema, SourceRequests.Schemas all) {
    return Optional.ofNullable(schema.schema() == null ? all.byDefault() : schema.schema())
        .filter(all.names()::contains)
        .flatMap(name -> remote(schema.source(), name));
  }

  private Stream<CatalogSchema> of(Source source, SourceRequests.Schemas all) {
    return all.names().stream().flatMap(name -> remote(source, name).stream());
  }

  /** A source's own system schemas are left out, or tools would take them for users' tables. */
  private Optional<CatalogSchema> remote(Source source, String name) {
    CatalogSchema known = remote.get(List.of(source.name(), name));
    if (known != null || !catalog.rights().sees(source.name(), name)) {
      return Optional.ofNullable(known);
    }
    return requests
        .ask(source, () -> name.equals(SourceRequests.defaultSchema(source)))
        .filter(isDefault -> isDefault || !source.catalog().isSystemSchema(name))
        .map(
            isDefault -> {
              CatalogSchema schema =
                  new RemoteSchema(
                      source,
                      name,
                      isDefault,
                      cache,
                      requests,
                      catalog.rights(),
                      other -> remote(source, other));
              remote.put(List.of(source.name(), name), schema);
              return schema;
            });
  }
}
