package io.accio.core.system.objects;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.accio.catalog.TableEntry;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.system.objects.ObjectKey.Category;
import io.accio.core.system.scan.Restriction;
import io.accio.parse.Identifiers;
import io.accio.parse.Name;
import io.accio.setting.SearchPath;
import io.accio.source.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the relations and constraints that one statement sees, by their names or oids. */
public final class CatalogRelations {
  private final OidRegistry oids;
  private final CatalogSchemas schemas;
  private final SourceRequests requests;

  /**
   * The sources that have been searched for an oid: by their listings, or else by their details.
   */
  private final Set<Map.Entry<String, Boolean>> searched = new HashSet<>();

  private final Map<CatalogSchema, Boolean> onPath = new HashMap<>();
  private final Supplier<Map<Long, CatalogRelation>> builtIn;

  CatalogRelations(OidRegistry oids, CatalogSchemas schemas, SourceRequests requests) {
    this.oids = oids;
    this.schemas = schemas;
    this.requests = requests;
    this.builtIn =
        Suppliers.memoize(
            () ->
                Maps.uniqueIndex(
                    schemas.named(SearchPath.CATALOG).stream()
                        .flatMap(schema -> schema.tables(Restriction.NONE).stream())
                        .iterator(),
                    CatalogRelation::oid));
  }

  /** Those that may pass: the tables and views, and if asked the indexes. */
  public List<CatalogRelation> matching(
      Restriction oid, Restriction schema, Restriction name, boolean withIndexes) {
    Optional<List<Long>> known = oid.oids();
    if (known.isPresent()) {
      requests.expectTables(tablesAmong(known.get()));
      return known.get().stream().flatMap(each -> withOid(each, withIndexes).stream()).toList();
    }
    List<CatalogSchema> places =
        oid.visible()
            ? schemas
                .searched()
                .distinct()
                .filter(each -> schema.accepts(Long.toString(each.oid())))
                .toList()
            : schemas.matching(Restriction.NONE, schema);
    List<CatalogRelation> found = new ArrayList<>();
    for (CatalogSchema place : places) {
      found.addAll(place.tables(name));
      if (withIndexes) {
        found.addAll(place.indexes(name));
      }
    }
    return found;
  }

  /** Likewise, for a caller that needs the details of them all. */
  public List<CatalogRelation> described(Restriction oid, Restriction schema, boolean withIndexes) {
    if (oid.values() == null) {
      requests.expectTables(Integer.MAX_VALUE);
    }
    return matching(oid, schema, Restriction.NONE, withIndexes);
  }

  /** The tables that have a foreign key to one of these, and perhaps others. */
  public List<CatalogRelation> referencing(List<Long> targets) {
    List<CatalogRelation> tables =
        targets.stream().flatMap(oid -> withOid(oid, false).stream()).toList();
    if (tables.size() <= SourceRequests.FEW_TABLES) {
      return tables.stream().flatMap(table -> table.referencing().stream()).distinct().toList();
    }
    requests.expectTables(tables.size());
    return schemas.sources(among(targets)).stream()
        .flatMap(source -> schemas.of(source).stream())
        .flatMap(schema -> schema.tables(Restriction.NONE).stream())
        .toList();
  }

  public Optional<CatalogRelation> withOid(long oid) {
    return withOid(oid, true);
  }

  public Optional<CatalogConstraint> constraint(long oid) {
    return key(oid)
        .filter(key -> key.category() == Category.CONSTRAINT)
        .flatMap(this::tableOf)
        .flatMap(
            table -> table.constraints().stream().filter(each -> each.oid() == oid).findFirst());
  }

  /** What a query would mean by this name, or else an index of that name. */
  public Optional<CatalogRelation> named(List<Name> parts, FederatedCatalog catalog) {
    Name name = Iterables.getLast(parts);
    List<String> prefix = parts.subList(0, parts.size() - 1).stream().map(Name::text).toList();
    if (prefix.size() == 2
        && prefix.get(0).equals(FederatedCatalog.DATABASE)
        && !catalog.isSource(parts.get(0))) {
      return named(parts.subList(1, 3), catalog);
    }
    List<String> places =
        prefix.isEmpty() ? catalog.path().searched() : List.of(String.join(".", prefix));
    return Stream.<Function<CatalogSchema, Optional<CatalogRelation>>>of(
            schema -> schema.table(name.text()),
            schema -> schema.indexes(Restriction.among(Set.of(name.text()))).stream().findFirst(),
            schema ->
                name.oneOf(schema.entries().stream().map(TableEntry::name).toList())
                    .flatMap(schema::table))
        .flatMap(
            search ->
                places.stream()
                    .map(place -> schemas.named(place).flatMap(search))
                    .filter(Optional::isPresent)
                    .limit(1))
        .flatMap(Optional::stream)
        .findFirst();
  }

  /** Whether its name alone finds it. */
  public boolean isVisible(CatalogRelation relation) {
    CatalogSchema own = relation.schema();
    return onPath.computeIfAbsent(own, schemas::isSearched)
        && schemas
            .searched()
            .filter(schema -> schema.equals(own) || schema.table(relation.name()).isPresent())
            .findFirst()
            .equals(Optional.of(own));
  }

  /** As a {@code regclass} shows it. */
  public String sqlName(CatalogRelation relation) {
    return isVisible(relation)
        ? Identifiers.quoteIfNeeded(relation.name())
        : relation.qualifiedName();
  }

  private Optional<CatalogRelation> withOid(long oid, boolean perhapsIndex) {
    if (oid < CatalogObjects.FIRST_USER_OID) {
      return Optional.ofNullable(builtIn.get().get(oid));
    } else if (!perhapsIndex && !OidRegistry.isListed(oid)) {
      return Optional.empty();
    }
    return key(oid)
        .flatMap(
            key ->
                switch (key.category()) {
                  case TABLE -> tableOf(key);
                  case INDEX ->
                      tableOf(key)
                          .flatMap(
                              table ->
                                  table.indexes().stream()
                                      .filter(each -> each.oid() == oid)
                                      .findFirst());
                  default -> Optional.empty();
                });
  }

  private int tablesAmong(List<Long> all) {
    return (int)
        all.stream()
            .flatMap(oid -> oids.key(oid).stream())
            .filter(key -> !key.source().isEmpty())
            .map(key -> List.of(key.source(), key.schema(), key.parent()))
            .distinct()
            .count();
  }

  private Optional<CatalogRelation> tableOf(ObjectKey key) {
    return schemas.of(key).flatMap(schema -> schema.withKey(key.parent()));
  }

  /** An oid that is new to this process may be from before a restart, and is looked for. */
  private Optional<ObjectKey> key(long oid) {
    if (oids.key(oid).isEmpty() && oid >= CatalogObjects.FIRST_USER_OID) {
      boolean listed = OidRegistry.isListed(oid);
      if (OidRegistry.mayBeOf("", oid) && searched.add(Map.entry("", listed))) {
        giveOids(schemas.own(), listed);
      }
      for (Source source : schemas.sources(among(List.of(oid)))) {
        if (searched.add(Map.entry(source.name(), listed))) {
          giveOids(schemas.of(source), listed);
        }
      }
    }
    return oids.key(oid);
  }

  private static void giveOids(List<CatalogSchema> places, boolean onlyTables) {
    for (CatalogSchema schema : places) {
      for (CatalogRelation table : schema.tables(Restriction.NONE)) {
        if (!onlyTables) {
          table.constraints().forEach(CatalogConstraint::oid);
        }
      }
    }
  }

  static Restriction among(List<Long> oids) {
    return Restriction.among(oids.stream().map(String::valueOf).collect(Collectors.toSet()));
  }
}
